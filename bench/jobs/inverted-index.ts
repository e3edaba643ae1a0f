// Lists the documents that hold each word. Values arrive in input order, which is the order of the documents' numbers.
import { defineJob, t } from "howdah";

export default defineJob({
  name: "inverted index",
  key: t.text,
  value: t.int,
  outputValue: t.text,
  mapper(offset, line, context) {
    const tab = line.indexOf("\t");
    const id = Number(line.slice(0, tab));
    for (const word of new Set(line.slice(tab + 1).split(" "))) context.write(word, id);
  },
  reducer(word, ids, context) {
    context.write(word, [...ids].join(","));
  },
});
