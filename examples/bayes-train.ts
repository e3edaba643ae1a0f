// Trains a naive Bayes classifier on lines of label<TAB>text.
import { defineJob, jsonLinesOutput, keyValueTextInput, sum, t } from "howdah";

/** No word is empty, so this key is free to count a label's documents. */
export const DOCUMENTS = "";

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export default defineJob({
  name: "naive Bayes: train",
  input: keyValueTextInput(),
  key: t.tuple(t.text, t.text),
  value: t.long,
  mapper(label, text, context) {
    if (!label) return;
    context.write([label, DOCUMENTS], 1);
    for (const word of wordsOf(text)) context.write([label, word], 1);
  },
  combiner: sum,
  reducer: sum,
  output: jsonLinesOutput(),
});
