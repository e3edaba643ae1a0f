// Reads a word and a number from each format, and writes them all in each.
import {
  csvInput,
  csvOutput,
  defineJob,
  jsonLinesInput,
  jsonLinesOutput,
  keyValueTextInput,
  namedOutput,
  parquetInput,
  parquetOutput,
  sequenceFileInput,
  sequenceFileOutput,
  t,
} from "howdah";

const types = { key: t.text, value: t.int };
const fromRow = (_key, { word, n }, context) => context.write(word, Number(n));
const fromPair = (word, n, context) => context.write(word, Number(n));
const formats = { csv: csvOutput(), json: jsonLinesOutput(), sequence: sequenceFileOutput(), parquet: parquetOutput() };
const outputs = Object.entries(formats).map(([name, output]) => namedOutput(name, { ...types, output }));

export default defineJob({
  ...types,
  inputs: {
    text: { input: keyValueTextInput(), mapper: fromPair },
    csv: { input: csvInput(), mapper: fromRow },
    json: { input: jsonLinesInput(), mapper: fromRow },
    sequence: { input: sequenceFileInput(types), mapper: fromPair },
    parquet: { input: parquetInput(), mapper: fromRow },
  },
  outputs,
  reducer(word, numbers, context) {
    for (const n of numbers) {
      context.write(word, n);
      for (const output of outputs) context.writeTo(output, word, n);
    }
  },
});
