// `JobControl`: order, loops, failures, and what is left on disk.

import { existsSync, readdirSync } from "node:fs";
import { userInfo } from "node:os";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { Configuration, JobControl, readOutput } from "../src/index.js";
import { asDoubles, broken, count, halve, total } from "./jobs/chains.js";
import { startHowdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";

const STAGING = "mapreduce.jobtracker.staging.root.dir";

function setting() {
  const folder = folderWith({ in: `${"a\n".repeat(8)}b\n`, "taken/file": "" });
  const conf = new Configuration();
  conf.set(STAGING, `${folder}/staging [1]`);
  conf.set("howdah.local.inline", "true");
  const area = `${folder}/staging [1]/${userInfo().username}/.staging`;
  return {
    folder,
    conf,
    leftOver: () => (existsSync(area) ? readdirSync(area) : []),
    run: (driver) =>
      JobControl.run(conf, (control) => driver(control, control.addJob(count).addInputPath(`${folder}/in`)), false),
  };
}

const onDisk = (job) => existsSync(job.outputPath.replace("file:", ""));

test("jobs run after those that they read, in whatever order they were added", async () => {
  const { folder, run, leftOver } = setting();
  const succeeded = await run((control, counts) => {
    const last = control.addJob(total).setOutputPath(`${folder}/out`);
    last.addInput(control.addJob(halve).addInput(counts)).addInput(counts);
  });
  expect(succeeded).toBe(true);
  expect(readFolder(`${folder}/out`)["part-r-00000"]).toBe("a\t12\nb\t2\n");
  expect(leftOver()).toEqual([]);
});

test("a loop stops on a counter, and holds only the data that it still needs", async () => {
  const { run, leftOver } = setting();
  const steps = [];
  const records = [];
  await run(async (control, counts) => {
    steps.push(counts.keep());
    do {
      steps.push(control.addJob(halve).addInput(steps.at(-1)));
      await control.waitForCompletion();
    } while (steps.at(-1).getCounters().get("test", "large") > 0);
    expect(steps.map(onDisk)).toEqual([true, false, false, true]);
    for await (const record of readOutput(steps.at(-1))) records.push(record);
  });
  expect(records).toEqual([
    ["a", 1],
    ["b", 1],
  ]);
  expect(leftOver()).toEqual([]);
});

test("a failure stops its dependents and the driver, but not the other jobs", async () => {
  const { folder, run, leftOver } = setting();
  const jobs = [];
  const succeeded = await run(async (control, counts) => {
    jobs.push(control.addJob(broken).addInput(counts));
    jobs.push(control.addJob(halve).addInput(jobs[0]));
    jobs.push(control.addJob(total).addInput(counts).addDependingJob(jobs[1]));
    jobs.push(control.addJob(total).addInput(counts).setOutputPath(`${folder}/out`));
    await control.waitForCompletion();
    jobs.length = 0;
  });
  expect(succeeded).toBe(false);
  expect(jobs.map((job) => job.controlState)).toEqual(["FAILED", "DEPENDENT_FAILED", "DEPENDENT_FAILED", "SUCCESS"]);
  expect(leftOver()).toEqual([]);
});

test.each([
  [
    /cycle: "count" waits for "halve" waits for "count"/,
    (control, first) => first.addDependingJob(control.addJob(halve).addInput(first)),
  ],
  [
    /taken already exists/,
    (control, first, folder) => control.addJob(total).addInput(first).setOutputPath(`${folder}/taken`),
  ],
  [/reads values as t.double. Use sequenceFileInput/, (control, first) => control.addJob(asDoubles).addInput(first)],
  [/give the second `input: sequenceFileInput/, (control, first) => control.addJob(count).addInput(first)],
  [/give the first `output: sequenceFileOutput/, (control) => control.addJob(halve).addInput(control.addJob(total))],
])("%s is found before any job runs", async (message, wire) => {
  const { folder, run } = setting();
  let first;
  const running = run((control, counts) => {
    first = counts;
    wire(control, counts, folder);
  });
  await expect(running).rejects.toThrow(message);
  expect(first.state).toBe("DEFINE");
});

test.each([
  [/the driver's own/, () => Promise.reject(new Error("the driver's own error"))],
  [/does not exist/, (control) => control.addJob(count).addInputPath("/no/such/input")],
  [
    /was removed after its first readers had run. Call keep/,
    (control, counts) => control.addJob(halve).addInput(counts),
  ],
])("%s, midway, leaves no data", async (message, goWrong) => {
  const { run, leftOver } = setting();
  const running = run(async (control, counts) => {
    control.addJob(halve).addInput(counts);
    await control.waitForCompletion();
    await goWrong(control, counts);
  });
  await expect(running).rejects.toThrow(message);
  expect(leftOver()).toEqual([]);
});

test("Ctrl-C leaves no data", async () => {
  const { folder, conf, leftOver } = setting();
  const tool = `${fileURLToPath(new URL("jobs/chains.ts", import.meta.url))}#Endless`;
  const { child, ended } = startHowdah(folder, ["run", tool, "-D", `${STAGING}=${conf.get(STAGING)}`, "in", "out"]);
  while (!leftOver().some((name) => /^job_\w+_0002\b/.test(name))) await setTimeout(10);
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);
  expect(leftOver()).toEqual([]);
});
