// Sends every line to one key, with no combiner, so that one group is as large as the input.
import { defineJob, t } from "howdah";

export default defineJob({
  name: "one key",
  key: t.text,
  value: t.text,
  outputValue: t.long,
  mapper(offset, line, context) {
    context.write("bytes", line);
  },
  reducer(key, lines, context) {
    let bytes = 0;
    for (const line of lines) bytes += line.length + 1;
    context.write(key, bytes);
  },
});
