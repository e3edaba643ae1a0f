// JobControl on YARN, with its intermediate data on HDFS, and readOutput from there.
import { expect, test } from "vitest";
import { JobControl, readOutput } from "../../src/index.js";
import { count, total } from "../jobs/chains.js";
import { hdfsFolder } from "./support.js";

test("two jobs feed a third, and only its output is left", async () => {
  const { conf, fs, folder } = await hdfsFolder({ "mapreduce.framework.name": "yarn" });
  await fs.write(`${folder}/one`, [Buffer.from("a\nb\na\n")]);
  await fs.write(`${folder}/two`, [Buffer.from("b\nc\n")]);
  let counts;
  let last;
  const driver = (control) => {
    counts = ["one", "two"].map((name) => control.addJob(count).addInputPath(`${folder}/${name}`));
    last = control.addJob(total).addInput(counts[0]).addInput(counts[1]).setOutputPath(`${folder}/out`);
  };
  expect(await JobControl.run(conf, driver, false)).toBe(true);

  const records = [];
  for await (const record of readOutput(last)) records.push(record.join("="));
  expect(records).toEqual(["a=2", "b=2", "c=1"]);
  expect(last.getJobID()).not.toMatch(/local/);
  expect(counts[0].outputPath).toMatch(/^hdfs:.*\/\.staging\/intermediate-[^/]+\/\d$/);
  expect(await fs.stat(counts[0].outputPath.slice(0, -2))).toBeUndefined();
});
