// `totalOrder` by sampling. hadoop-jobs.test.ts has the cases with a given partition file.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Job } from "../src/index.js";
import { sorted } from "./jobs/patterns.js";
import { folderWith, readFolder } from "./support/files.js";
import { runJob } from "./support/run-job.js";

// Inline, to spare each test the start of three threads.
const FOUR = { "mapreduce.job.reduces": 4, "howdah.local.inline": true };
const THREADS = { "howdah.local.inline": false };

const ascending = Array.from({ length: 20_000 }, (_, i) => String(i).padStart(6, "0"));
const shuffled = ascending.map((_, i) => ascending[(i * 7919) % ascending.length]);
const text = (lines) => lines.map((line) => `${line}\n`).join("");

function partsOf(output) {
  const parts = Object.entries(output).filter(([name]) => name.startsWith("part-r-"));
  return parts.map(([, content]) => content.split("\n").slice(0, -1));
}

function expectBalanced(parts) {
  const mean = parts.flat().length / parts.length;
  for (const { length } of parts) expect(Math.abs(length / mean - 1)).toBeLessThan(0.25);
}

test.each([
  ["shuffled keys", sorted.lines, { a: text(shuffled) }],
  ["sorted input", sorted.lines, { a: text(ascending) }],
  ["files of unequal size", sorted.lines, { a: text(ascending.slice(0, 500)), b: "", c: text(ascending.slice(500)) }],
  ["gzip", sorted.lines, { "a.gz": gzipSync(text(ascending)) }],
  ["CSV", sorted.csv, { "a.csv": text(["id,note", ...shuffled.map((id) => `${id},"a\nb"`)]) }],
])("%s: the parts are sorted in sequence, and of about one size", async (_name, job, files) => {
  const parts = partsOf((await runJob(job, files, FOUR)).output);
  expect(parts.flat()).toEqual(ascending.map((key) => `${key}\t`));
  expectBalanced(parts);
});

test("the mapper's keys are sampled, and its counters and files in the sample do not count", async () => {
  const properties = { ...FOUR, ...THREADS, "howdah.bad.records.max": 1 };
  const { output, counters } = await runJob(sorted.byMappedKey, { a: text(["bad", ...shuffled]) }, properties);
  expect(partsOf(output).flat()).toEqual(ascending.map((key) => String(Number(key))).reverse());
  expectBalanced(partsOf(output));
  expect(counters.get("test", "calls")).toBe(20_000);
  expect(output["seen-m-00000"]).toBe("0\n".repeat(20_000));
});

test("the parts do not depend on the workers, the buffers or the thread", async () => {
  const input = folderWith({ a: text(shuffled) });
  const settings = [{ ...THREADS, "howdah.local.workers": 3, "mapreduce.task.io.sort.mb": 1 }, {}];
  const [one, other] = await Promise.all(settings.map((each) => runJob(sorted.counts, input, { ...FOUR, ...each })));
  expect(one.output).toEqual(other.output);
  expectBalanced(partsOf(one.output));
});

test("a very common key gets one part, and the other keys share the rest", async () => {
  const lines = shuffled.flatMap((key, i) => (i % 2 ? [key] : ["", "", ""]));
  const [common, ...rest] = partsOf((await runJob(sorted.lines, { a: text(lines) }, FOUR)).output);
  expect(common.lastIndexOf("\t")).toBe(29_999);
  expect(common.length).toBeLessThan(30_100);
  expectBalanced(rest);
});

test.each([
  ["", [[], [], [], []]],
  ["x\nx\n", [["x\t", "x\t"], [], [], []]],
])("too few keys leave parts empty: %j", async (a, parts) => {
  expect(partsOf((await runJob(sorted.lines, { a }, FOUR)).output)).toEqual(parts);
});

const letters = [..."abcdefgh"];
const perLetter = (line) => text(ascending.slice(0, 800).map((id, i) => line(letters[i % 8], id, i)));

test.each([
  ["sortComparator", sorted.ignoringCase, perLetter((key, _id, i) => (i % 3 ? key : key.toUpperCase())), "hgfedcba"],
  ["groupingComparator", sorted.byInitial, perLetter((key, id) => key + id), "abcdefgh"],
  ["groupBy", sorted.byFirstField, perLetter((key, id) => `${key}\t${id}`), "abcdefgh"],
])("no group is cut in two under %s", async (_name, job, a, order) => {
  const parts = partsOf((await runJob(job, { a }, FOUR)).output);
  const groups = parts.flat().map((line) => line[0].toLowerCase() + line.split("\t")[1]);
  expect(groups).toEqual([...order].map((letter) => `${letter}100`));
  expectBalanced(parts);
});

test("the cut points, being the user's data, are masked in the job's history", async () => {
  const history = folderWith();
  await runJob(
    sorted.lines,
    { a: "private-a\nprivate-b\n" },
    { ...FOUR, "howdah.history.enabled": true, "mapreduce.jobhistory.done-dir": history },
  );
  const recorded = Object.values(readFolder(history)).join("");
  expect(recorded).toContain('"howdah.total.order.cuts","value":"<redacted>"');
  expect(recorded).not.toContain(btoa("private-b"));
});

test("long records are sampled too", async () => {
  const a = text([..."dcba"].map((key) => `${key}\t${"x".repeat(1_200_000)}`));
  const parts = partsOf((await runJob(sorted.counts, { a }, FOUR)).output);
  expect(parts).toEqual([["a\t1"], ["b\t1"], ["c\t1"], ["d\t1"]]);
});

test("generated input is sampled too", async () => {
  const output = `${folderWith()}/out`;
  await new Job(sorted.generated).setNumReduceTasks(4).setOutputPath(output).waitForCompletion(false);
  expectBalanced(partsOf(readFolder(output)));
});

test("the sampler has the cache's files", async () => {
  const folder = folderWith({ in: text(shuffled), prefix: "p" });
  const job = new Job(sorted.prefixed).addCacheFile(`${folder}/prefix`).addInputPath(`${folder}/in`);
  await job.setNumReduceTasks(4).setOutputPath(`${folder}/out`).waitForCompletion(false);
  expectBalanced(partsOf(readFolder(`${folder}/out`)));
});

test("a mapper that fails in the sample is reported by its task", async () => {
  const { status } = await runJob(sorted.prefixed, { a: "x\n" }, { ...FOUR, ...THREADS });
  expect(status.failure.code).toBe("NOT_IN_CACHE");
});

test.each([
  [{ "mapreduce.job.reduces": 0 }, /totalOrder needs reducers/],
  [{ "mapreduce.totalorderpartitioner.path": "/no/cuts.seq" }, /cuts.seq, which does not exist/],
])("%j is refused", async (properties, message) => {
  await expect(runJob(sorted.lines, { a: "x\n" }, properties)).rejects.toThrow(message);
});
