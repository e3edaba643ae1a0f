// Counts words, split as Java's StringTokenizer splits them.
import { defineJob, sum, t } from "howdah";

export default defineJob({
  name: "word count",
  key: t.text,
  value: t.long,
  mapper(_offset, line, context) {
    for (const word of line.split(/[ \t\n\r\f]+/)) if (word) context.write(word, 1);
  },
  combiner: sum,
  reducer: sum,
});
