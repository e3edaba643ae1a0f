// Joins clicks to users, and writes each click's user, country and page.
import { type Context, defineJoin, t } from "howdah";

function thirdFieldByFirst(offset: number, line: string, context: Context<string, string>): void {
  const first = line.indexOf("\t");
  const second = line.indexOf("\t", first + 1);
  const third = line.indexOf("\t", second + 1);
  context.write(line.slice(0, first), line.slice(second + 1, third < 0 ? line.length : third));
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
