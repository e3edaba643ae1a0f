// The codecs inside YARN's containers, whose memory checks count what WebAssembly reserves.
import { expect, test } from "vitest";
import { codecs } from "../../src/compression/codecs.js";
import { compressedWith } from "../support/binary-files.js";
import { howdah } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { hadoop, hdfsFolder } from "./support.js";

const JOB = `
import { defineJob, sequenceFileOutput, sum, t } from "howdah";

export default defineJob({
  output: sequenceFileOutput(),
  key: t.text,
  value: t.long,
  async mapper(offset, line, context) {
    // Long enough for the NodeManager to measure the task with its codecs loaded.
    if (offset === 0) await new Promise((resolve) => setTimeout(resolve, 4000));
    context.write(line, 1);
  },
  reducer: sum,
});
`;

test("tasks read every codec, and compress their spills and output", async () => {
  const { fs, folder } = await hdfsFolder();
  for (const codec of Object.values(codecs)) {
    const { compress } = await codec.load();
    await fs.write(`${folder}/in/a${codec.extension}`, [compress(Buffer.from(`${codec.name}\n`.repeat(1000)))]);
  }
  const properties = {
    ...compressedWith("bzip2", "BLOCK"),
    "mapreduce.map.output.compress": true,
    "mapreduce.map.output.compress.codec": "zstd",
  };
  const options = Object.entries(properties).map(([name, value]) => `-D${name}=${value}`);
  const run = await howdah(folderWith({ "job.ts": JOB }), [
    "run",
    "job.ts",
    ...options,
    `${folder}/in`,
    `${folder}/out`,
  ]);
  expect(run.status, run.stderr).toBe(0);
  expect(run.stderr).toMatch(/job_\d+_\d+/);
  const counts = Object.keys(codecs).map((name) => `${name}\t1000\n`);
  expect(await hadoop("fs", "-text", `${folder}/out/part-r-00000`)).toBe(counts.sort().join(""));
});
