// The binary formats and the codecs through the command, one job's output being the next one's input.
import { expect, test } from "vitest";
import { compressedWith } from "./support/binary-files.js";
import { howdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";

const JOBS = `
import { defineJob, parquetInput, parquetOutput, sequenceFileInput, sequenceFileOutput, sum, t } from "howdah";

const key = t.tuple(t.text, t.desc(t.int));

export const pack = defineJob({
  output: sequenceFileOutput(),
  key,
  value: t.long,
  mapper: (offset, line, context) => context.write([line, line.length], 1),
});

export const tabulate = defineJob({
  input: sequenceFileInput({ key, value: t.long }),
  output: parquetOutput({ columns: ["word", "length", "count"] }),
  key,
  value: t.long,
  reducer: sum,
});

export const print = defineJob({
  input: parquetInput({ columns: ["word", "count"] }),
  key: t.text,
  value: t.bigint,
  mapper: (row, { word, count }, context) => context.write(word, count),
});

export const sort = defineJob({ key: t.long, value: t.text });
`;

const options = (properties) => Object.entries(properties).map(([name, value]) => `-D${name}=${value}`);

test("carries records from text through a SequenceFile and Parquet", async () => {
  const folder = folderWith({ "jobs.ts": JOBS, "in/a.txt": "ox\n大象\nox\n".repeat(500) });
  const small = { "io.seqfile.compress.blocksize": 2000, "mapreduce.map.output.compress": true };
  for (const args of [
    ["jobs.ts#pack", ...options({ ...compressedWith("bzip2", "BLOCK"), ...small }), "in", "sequence"],
    ["jobs.ts#tabulate", "-Dmapreduce.input.fileinputformat.split.maxsize=700", "sequence", "parquet"],
    ["jobs.ts#print", "parquet", "out"],
  ]) {
    expect(await howdah(folder, ["run", ...args])).toMatchObject({ status: 0 });
  }
  expect(Object.keys(readFolder(`${folder}/parquet`))).toContain("part-r-00000.parquet");
  expect(readFolder(`${folder}/out`)["part-r-00000"]).toBe("ox\t1000\n大象\t500\n");
});

test("compressed output has the same bytes for any number of workers", async () => {
  const folder = folderWith({ "jobs.ts": JOBS, "in/a.txt": `${"a".repeat(999)}\n`.repeat(10_000) });
  const outputs = [];
  for (const workers of [1, 2]) {
    const args = options({ ...compressedWith("zstd"), "howdah.local.workers": workers });
    expect(await howdah(folder, ["run", "jobs.ts#sort", ...args, "in", `out${workers}`])).toMatchObject({ status: 0 });
    outputs.push(readFolder(`${folder}/out${workers}`, "base64")["part-r-00000.zst"]);
  }
  expect(outputs[0]).toBeDefined();
  expect(outputs[0] === outputs[1]).toBe(true);
});
