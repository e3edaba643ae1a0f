import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { definedLater, endless, factorysOwn, failing, first, fromFactory } from "../../test/jobs/drivers/several.js";
import { folderWith } from "../../test/support/files.js";
import { Configuration, defineJob, Job, t } from "../index.js";

const besideItsDriver = defineJob({ key: t.long, value: t.text });

function jobIn(definition) {
  const folder = folderWith({ in: "line\n", "tmp/": "" });
  const conf = new Configuration();
  conf.set("mapreduce.jobtracker.staging.root.dir", join(folder, "staging"));
  conf.set("mapreduce.cluster.local.dir", join(folder, "tmp"));
  conf.set("mapreduce.map.maxattempts", "1");
  const job = new Job(definition, conf).addInputPath(join(folder, "in")).setOutputPath(join(folder, "out"));
  const leftovers = () =>
    readdirSync(folder, { recursive: true }).filter((path) => !/^(in|tmp|staging(\/[^/]+(\/\.staging)?)?)$/.test(path));
  return { job, folder, leftovers };
}

describe("finds the module of a definition", () => {
  test.each([
    ["first", first],
    ["from a factory", fromFactory],
    ["the factory's own", factorysOwn],
  ])("%s", async (label, definition) => {
    const { job, folder } = jobIn(definition);
    expect(await job.waitForCompletion(false)).toBe(true);
    expect(readFileSync(join(folder, "out/part-r-00000"), "utf8")).toBe(`${label}\t1\n`);
  });

  test.each([
    ["made by a later call", definedLater],
    ["made in a test", () => defineJob({ key: t.long, value: t.text })],
    ["beside its driver", () => besideItsDriver],
  ])("and refuses one %s", async (_, make) => {
    await expect(jobIn(make()).job.submit()).rejects.toMatchObject({
      code: "JOB_NOT_IMPORTABLE",
      message: expect.stringContaining("top level"),
    });
  });
});

test("setters need DEFINE, and getters need RUNNING", async () => {
  const { job } = jobIn(first);
  expect(job.setJobName("mine").setNumReduceTasks(2).state).toBe("DEFINE");
  for (const getter of ["getStatus", "getJobID", "isComplete", "isSuccessful", "mapProgress", "getCounters"]) {
    expect(() => job[getter]()).toThrow(`job.${getter} needs the state RUNNING`);
  }
  await expect(job.kill()).rejects.toThrow("needs the state RUNNING");

  const status = await job.submit();
  expect([job.state, status.state, job.isComplete()]).toEqual(["RUNNING", "RUNNING", false]);
  const setters = "setJobName setNumReduceTasks addInputPath setOutputPath addCacheFile addCacheArchive";
  for (const setter of [...setters.split(" "), "addFileToClassPath"]) {
    expect(() => job[setter]("x")).toThrow(`job.${setter} needs the state DEFINE`);
  }
  await expect(job.submit()).rejects.toThrow("needs the state DEFINE");

  expect(await Promise.all([job.waitForCompletion(false), job.waitForCompletion(false)])).toEqual([true, true]);
  await job.kill();
  expect([job.isComplete(), job.isSuccessful(), job.mapProgress(), job.reduceProgress()]).toEqual([true, true, 1, 1]);
  expect(job.getCounters().task("MAP_INPUT_RECORDS").value).toBe(1);
  expect(String(job.getStatus())).toMatch(
    /Name: +mine\nState: +SUCCEEDED\nMap: +100% \(1 of 1.*\nReduce: +100% \(2 of/,
  );
});

test("a refused job can be corrected and submitted again", async () => {
  const { job, folder } = jobIn(first);
  await expect(job.setOutputPath(join(folder, "tmp")).submit()).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  expect(job.state).toBe("DEFINE");
  expect(await job.setOutputPath(join(folder, "out")).waitForCompletion(false)).toBe(true);
});

test("a failed job says why, and leaves nothing", async () => {
  const { job, leftovers } = jobIn(failing);
  expect(await job.waitForCompletion(false)).toBe(false);
  expect(job.getStatus()).toMatchObject({ state: "FAILED", failure: { message: "Error: no good" } });
  expect(leftovers()).toEqual([]);
});

test.each([undefined, 0, 30, 300])("a kill after %s ms ends the job, and leaves nothing", async (delay) => {
  const { job, leftovers } = jobIn(endless);
  const succeeded = job.waitForCompletion(false);
  if (delay !== undefined) await setTimeout(delay);
  await Promise.all([job.kill(), job.kill()]);
  expect(leftovers()).toEqual([]);
  expect([await succeeded, job.getStatus().state]).toEqual([false, "KILLED"]);
});

test("a kill that races the commit gives all of the output or none", async () => {
  for (const delay of [20, 60, 100, 140]) {
    const { job, folder } = jobIn(first);
    await job.submit();
    await setTimeout(delay);
    await job.kill();
    expect([existsSync(join(folder, "out")), existsSync(join(folder, "out/_SUCCESS"))]).toEqual(
      Array(2).fill(job.isSuccessful()),
    );
  }
});
