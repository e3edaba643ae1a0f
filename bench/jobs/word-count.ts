// Counts each word.
import { defineJob, sum, t } from "howdah";

export default defineJob({
  name: "word count",
  key: t.text,
  value: t.long,
  mapper(offset, line, context) {
    for (const word of line.split(/[ \t]+/)) if (word) context.write(word, 1);
  },
  combiner: sum,
  reducer: sum,
});
