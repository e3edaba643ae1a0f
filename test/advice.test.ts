// Each piece of advice has a job that earns it, and a second run that follows it. The gain is judged by counters.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { counterValue } from "../src/history/model.js";
import { HistoryStore } from "../src/history/store.js";
import { Configuration } from "../src/index.js";
import { CounterGroup } from "../src/model/counters.js";
import * as jobs from "./jobs/tuning.js";
import { howdah } from "./support/cli.js";
import { folderWith } from "./support/files.js";
import { runJob } from "./support/run-job.js";

const SPLIT = "mapreduce.input.fileinputformat.split.maxsize";
const REDUCES = "mapreduce.job.reduces";
const COMPRESS = "mapreduce.map.output.compress";
const SORT_MB = "mapreduce.task.io.sort.mb";

const lines = (count, line = (i): unknown => i) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");
const files = (count, content) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, content(i)]));

async function run(definition, input, properties = {}) {
  const defaults = { "howdah.advice.min.time": 0, "howdah.local.workers": 2 };
  const { status } = await runJob(definition, input, { ...defaults, ...properties });
  expect(status.failure).toBeUndefined();
  const job = HistoryStore.of(new Configuration()).load(status.jobId);
  const count = (counters, name) => counterValue(counters, CounterGroup.task, name);
  return {
    job,
    advice: Object.fromEntries(job.advice.map(({ code, evidence, cure }) => [code, `${evidence} ${cure}`])),
    total: (name) => count(job.counters, name),
    most: (name) => Math.max(...job.tasks.map(({ attempts }) => count(attempts[0]!.counters, name))),
  };
}

/** Runs the job, then again with what `code`'s advice says to set, or with `change`. */
async function follow(code, definition, input, properties = {}, change: any = undefined) {
  const before = await run(definition, input, properties);
  expect(before.advice).toHaveProperty(code);
  const [, name, value] = change ? [] : /((?:mapreduce|howdah)[\w.]+)=(\w+)/.exec(before.advice[code]!)!;
  const advised = change ? change.properties : { [name!]: value };
  const after = await run(change?.definition ?? definition, change?.input ?? input, { ...properties, ...advised });
  expect(after.advice).not.toHaveProperty(code);
  return { before, after, text: before.advice[code] };
}

test("too many maps", async () => {
  const input = files(60, () => "a\n");
  const { after } = await follow("TOO_MANY_MAPS", jobs.counting, input);
  expect(after.job.map.tasks).toBeLessThanOrEqual(2);
  expect((await run(jobs.counting, { a: lines(300) }, { [SPLIT]: 10 })).advice.TOO_MANY_MAPS).toContain(
    `Raise ${SPLIT}`,
  );
});

test("too few maps", async () => {
  const { before, after } = await follow("TOO_FEW_MAPS", jobs.sorting, { a: lines(4000) });
  expect(after.most("MAP_INPUT_RECORDS")).toBeLessThan(before.most("MAP_INPUT_RECORDS") / 3);
});

test("an unsplittable file", async () => {
  const input = { "big.gz": gzipSync(lines(4000)), "small.gz": gzipSync("a\n") };
  const halves = { "1.gz": gzipSync(lines(2000)), "2.gz": gzipSync(lines(2000)) };
  const { after, text } = await follow("UNSPLITTABLE_FILE", jobs.waiting, input, { wait: 100 }, { input: halves });
  expect(text).toContain("big.gz");
  expect(after.most("MAP_INPUT_RECORDS")).toBe(2000);
});

test("too many reducers", async () => {
  const { after } = await follow("TOO_MANY_REDUCERS", jobs.sorting, { a: lines(100) }, { [REDUCES]: 60 });
  expect(after.job.reduce.tasks).toBe(2);
});

test("too few reducers", async () => {
  const { after } = await follow("TOO_FEW_REDUCERS", jobs.slowToReduce, { a: lines(100) });
  expect(after.most("REDUCE_INPUT_RECORDS")).toBe(50);
});

test("one reducer that the workers share is recorded piece by piece, and is not too few", async () => {
  const { job, advice } = await run(jobs.sorting, { a: lines(13_000, (i) => `${i}`.padEnd(1000)) });
  const { pieces } = job.tasks.at(-1)!.attempts[0]!;
  expect(new Set(pieces!.map(({ worker, finishTime }) => finishTime && worker))).toEqual(
    new Set(["worker 1", "worker 2"]),
  );
  expect(advice).not.toHaveProperty("TOO_FEW_REDUCERS");
});

test("a missing combiner", async () => {
  const input = { a: lines(5000, (i) => i % 10) };
  const { before, after } = await follow("MISSING_COMBINER", jobs.uncombined, input, {}, { definition: jobs.counting });
  expect([before.total("SPILLED_RECORDS"), after.total("SPILLED_RECORDS")]).toEqual([5000, 10]);
});

test("a useless combiner", async () => {
  const mended = { definition: jobs.uncombined };
  const { before, after } = await follow("USELESS_COMBINER", jobs.counting, { a: lines(5000) }, {}, mended);
  expect(after.total("SPILLED_RECORDS")).toBe(before.total("SPILLED_RECORDS"));
  expect([before.total("COMBINE_INPUT_RECORDS"), after.total("COMBINE_INPUT_RECORDS")]).toEqual([5000, 0]);
  expect(after.advice).not.toHaveProperty("MISSING_COMBINER");
});

test("repeated spills", async () => {
  const factor = "mapreduce.task.io.sort.factor";
  const input = files(8, () => lines(100));
  const wide = { properties: { [factor]: 8 } };
  const { before, after, text } = await follow("REPEATED_SPILLS", jobs.sorting, input, { [factor]: 2 }, wide);
  expect(text).toContain(`Raise ${factor} from 2`);
  expect([before.total("SPILLED_RECORDS"), after.total("SPILLED_RECORDS")]).toEqual([2400, 800]);
});

test("map output that should be compressed", async () => {
  const input = { a: lines(6000, (i) => `${i} ${"the same again ".repeat(70)}`) };
  const properties = { [SORT_MB]: 1, "howdah.local.workers": 1, wait: 800 };
  const { before, after } = await follow("UNCOMPRESSED_SHUFFLE", jobs.waiting, input, properties);
  expect(after.total("REDUCE_SHUFFLE_BYTES")).toBeLessThan(before.total("REDUCE_SHUFFLE_BYTES") / 5);
  expect(after.advice).not.toHaveProperty("USELESS_COMPRESSION");
});

test("map output that does not compress", async () => {
  const input = { a: lines(2000, (i) => createHash("sha512").update(`${i}`).digest("base64").slice(0, 85)) };
  const { before, after } = await follow("USELESS_COMPRESSION", jobs.sorting, input, { [COMPRESS]: true });
  expect(after.total("REDUCE_SHUFFLE_BYTES")).toBeLessThan(1.1 * before.total("REDUCE_SHUFFLE_BYTES"));
});

test("a reducer skewed by a hot key", async () => {
  const input = { a: lines(5000, (i) => (i % 10 === 0 ? i : "unknown")) };
  const mended = { definition: jobs.counting };
  const { before, after, text } = await follow("SKEWED_REDUCER", jobs.uncombined, input, { [REDUCES]: 2 }, mended);
  expect(text).toContain("Its hot keys: 'unknown' (4,500 records). Combine");
  expect(after.most("REDUCE_INPUT_RECORDS")).toBeLessThan(before.most("REDUCE_INPUT_RECORDS") / 10);
});

test("a reducer skewed by the partitioner", async () => {
  const mended = { definition: jobs.sorting };
  const { after, text } = await follow("SKEWED_REDUCER", jobs.lopsided, { a: lines(1000) }, { [REDUCES]: 2 }, mended);
  expect(text).toMatch(/Reducer 0 of 2 got 99% .* change the partitioner/);
  expect(after.most("REDUCE_INPUT_RECORDS")).toBe(500);
});

test("tasks that wait", async () => {
  const input = files(2, () => "a\n");
  const before = await run(jobs.waiting, input, { wait: 700, "howdah.local.workers": 1 });
  expect(before.advice.IO_BOUND).toContain("howdah.local.workers=4");
  const { job } = await run(jobs.waiting, input, { "howdah.local.workers": 4 });
  expect(job.tasks.slice(0, 2).map(({ attempts }) => attempts[0]!.worker)).toEqual(["worker 1", "worker 2"]);
});

test("tasks that compute", async () => {
  const properties = { rounds: 200_000, "howdah.local.workers": 1, "howdah.profile.dir": folderWith() };
  const { after } = await follow("CPU_BOUND", jobs.computing, { a: lines(200) }, properties);
  expect(after.job.profiles).toHaveLength(2);
});

test("a healthy job gets none, however long it is", async () => {
  const input = files(4, () => lines(600_000, (i) => `word${i % 1000}`));
  const { advice } = await run(jobs.counting, input, { [REDUCES]: 2 });
  // Whether the tasks got the cores is up to the machine.
  expect(Object.keys(advice).filter((code) => code !== "IO_BOUND")).toEqual([]);
});

test("the summary gives advice only when the job is slow enough for it to matter", async () => {
  const job = new URL("jobs/tuning.ts", import.meta.url).pathname;
  const folder = folderWith({ in: lines(5000, (i) => i % 10) });
  const summary = async (...options) =>
    (await howdah(folder, ["run", `${job}#uncombined`, "in", "out", "--overwrite", ...options])).stderr;
  expect(await summary("-Dhowdah.advice.min.time=1h")).not.toContain("advice");
  expect(await summary("-Dhowdah.advice.min.time=0")).toMatch(/^advice: A combiner .*\n.*5,000 records for 10 keys/m);
});
