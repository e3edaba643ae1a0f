// Makes lines of 100 bytes for terasort: -D teragen.rows=1000000 OUT
import { defineJob, generatedInput, t } from "howdah";

/** Looks random, but depends on the row alone, so that a retried task writes the same lines. */
function fiveCharacters(row: number, salt: number): string {
  let bits = Math.imul(row ^ salt, 0x9e3779b1) + Math.floor(row / 2 ** 32);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits >>> 7).toString(32).padStart(5, "0");
}

export default defineJob({
  name: "teragen",
  input: generatedInput((conf) => ({ records: conf.getLong("teragen.rows", 1_000_000) })),
  key: t.text,
  value: t.text,
  mapper(row, _nothing, context) {
    context.write(fiveCharacters(row, 0x1234567) + fiveCharacters(row, 0x7654321), String(row).padEnd(88, "."));
  },
  conf: { "mapreduce.job.reduces": 0 },
});
