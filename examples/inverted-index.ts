// Lists, for each word, the files that hold it.
import { defineJob, t } from "howdah";

export default defineJob({
  name: "inverted index",
  key: t.text,
  value: t.text,
  outputValue: t.array(t.text),
  mapper(_offset, line, context) {
    const file = context.inputFile;
    for (const word of line.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []) context.write(word, file);
  },
  // Most words come many times in a file. Dropping the repeats early keeps them out of the shuffle.
  combiner(word, files, context) {
    for (const file of new Set(files)) context.write(word, file);
  },
  // Values arrive in input order, so the files are listed as the input lists them.
  reducer(word, files, context) {
    context.write(word, [...new Set(files)]);
  },
});
