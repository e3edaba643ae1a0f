// Joins clicks to users, and writes each click's user, country and page.
import { type Context, defineJoin, t } from "howdah";

function thirdFieldByFirst(offset: number, line: string, context: Context<string, string>): void {
  const fields = line.split("\t");
  context.write(fields[0]!, fields[2]!);
}

export default defineJoin({
  name: "join",
  key: t.text,
  left: { value: t.text, mapper: thirdFieldByFirst },
  right: { value: t.text, mapper: thirdFieldByFirst },
  outputValue: t.tuple(t.text, t.text),
  joiner(id, page, country, context) {
    context.write(id, [country, page]);
  },
});
