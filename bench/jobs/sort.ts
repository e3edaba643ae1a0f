// Sorts lines.
import { defineJob, t } from "howdah";

export default defineJob({
  name: "sort",
  key: t.text,
  value: t.null,
  mapper(offset, line, context) {
    context.write(line, null);
  },
});
