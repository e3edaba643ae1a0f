// The text formats through the command, one job's output being the next one's input.
import { expect, test } from "vitest";
import { howdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";

const JOBS = `
import { csvInput, csvOutput, defineJob, generatedInput, jsonLinesInput, jsonLinesOutput, sum, t } from "howdah";

export const generate = defineJob({
  input: generatedInput({ records: 3000, maps: 2 }),
  output: csvOutput({ header: ["note", "n"] }),
  key: t.text,
  value: t.long,
  mapper: (n, _, context) => context.write(n % 2 ? 'odd,\\n"1",2' : "even", n),
});

export const convert = defineJob({
  input: csvInput({ columns: ["note", "n"] }),
  output: jsonLinesOutput(),
  key: t.text,
  value: t.long,
  mapper: (_, row, context) => context.write(row.note, Number(row.n)),
});

export const total = defineJob({
  input: jsonLinesInput<{ key: string; value: number }>(),
  output: jsonLinesOutput(),
  key: t.text,
  value: t.long,
  mapper: (_, { key, value }, context) => context.write(key, value),
  reducer: sum,
});
`;

test("carries records from no input through CSV and compressed JSON Lines", async () => {
  const folder = folderWith({ "jobs.ts": JOBS });
  const small = "-Dmapreduce.input.fileinputformat.split.maxsize=5000";
  for (const args of [
    ["jobs.ts#generate", "csv"],
    ["jobs.ts#convert", small, "-Dmapreduce.output.fileoutputformat.compress=true", "csv", "json"],
    ["jobs.ts#total", "json", "out"],
  ]) {
    expect(await howdah(folder, ["run", ...args])).toMatchObject({ status: 0 });
  }
  expect(readFolder(`${folder}/out`)["part-r-00000"]).toBe(
    '{"key":"even","value":2248500}\n{"key":"odd,\\n\\"1\\",2","value":2250000}\n',
  );
});

test("fails on a ragged row with its file, offset and text, and leaves no output", async () => {
  const folder = folderWith({ "jobs.ts": JOBS, "in.csv": "note,n\na,1\nb,2,3\n" });
  const { status, stderr } = await howdah(folder, ["run", "jobs.ts#convert", "in.csv", "out"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/3 fields.*in\.csv, at offset 11.*b,2,3/s)]);
  expect(Object.keys(readFolder(folder))).toEqual(["in.csv", "jobs.ts"]);
});

test("counts the bytes of a CSV file once, though its splits look back", async () => {
  const content = `note,n\n${"a,1\n".repeat(10_000)}`;
  const folder = folderWith({ "jobs.ts": JOBS, "in.csv": content });
  const limits = ["-Dmapreduce.input.fileinputformat.split.maxsize=10000", "-Dhowdah.record.max.bytes=50000"];
  const { stderr } = await howdah(folder, ["run", "jobs.ts#convert", ...limits, "in.csv", "out"]);
  expect(stderr).toContain("10,000 records, 39.1 KB");
});
