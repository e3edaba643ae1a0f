import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.js";
import { Configuration } from "../../../conf/configuration.js";
import { LocalFileSystem } from "../../../fs/local.js";
import { Counters } from "../../../model/counters.js";
import { JobLimits } from "./job-limits.js";
import { checkCounterNames } from "./report-counters.js";

function checker(property: string, limit: number) {
  const conf = new Configuration();
  conf.setInt(property, limit);
  const limits = new JobLimits(new LocalFileSystem(1024), folderWith(), conf);
  return (task: string, values) => limits.check(task, new Counters(values));
}

test("bad records add up over tasks, but not over the attempts of one", async () => {
  const check = checker("howdah.bad.records.max", 5);
  for (const [task, count] of [
    ["a", 3],
    ["a", 3],
    ["b", 2],
  ] as const)
    await check(task, { howdah: { BAD_RECORDS: count } });
  await expect(check("c", { howdah: { BAD_RECORDS: 1 } })).rejects.toThrow("more than 5 bad records");
});

test("tasks that run at once cannot all miss the limit", async () => {
  const check = checker("howdah.bad.records.max", 7);
  const tasks = Array.from({ length: 8 }, (_, task) => check(String(task), { howdah: { BAD_RECORDS: 1 } }));
  expect((await Promise.allSettled(tasks)).map(({ status }) => status)).toContain("rejected");
});

test("each counter counts once, whichever tasks have it", async () => {
  const check = checker("mapreduce.job.counters.max", 23);
  await check("a", { own: { "a/b": 1, b: 1 }, howdah: { other: 1 } });
  await check("b", { own: { b: 1, c: 1 } });
  await expect(check("c", { own: { d: 1 } })).rejects.toThrow("4 counters in 1 group, and Hadoop has room for 3");
});

test("so does each group", async () => {
  const check = checker("mapreduce.job.counters.groups.max", 11);
  await check("a", { one: { a: 1 } });
  await expect(check("b", { two: { a: 1 } })).rejects.toThrow("2 counters in 2 groups");
});

test("a name that Hadoop would cut short is an error", () => {
  checkCounterNames(new Counters({ group: { ["n".repeat(64)]: 1 } }));
  expect(() => checkCounterNames(new Counters({ group: { ["n".repeat(65)]: 1 } }))).toThrow("at most 64 characters");
});
