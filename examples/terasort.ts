// Sorts lines of key<TAB>value, such as teragen's, into parts that are one sorted file in sequence.
import { defineJob, keyValueTextInput, t } from "howdah";

// With no mapper and no reducer, the shuffle does all the work.
export default defineJob({
  name: "terasort",
  input: keyValueTextInput(),
  key: t.text,
  value: t.text,
  totalOrder: true,
  conf: { "mapreduce.job.reduces": 4 },
});
