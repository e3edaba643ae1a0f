// What a job's code can rely on, and what happens when it breaks the rules.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CounterGroup, defineJob, Job, sum, t } from "../src/index.js";
import * as jobs from "./jobs/behaviours.js";
import { folderWith, readFolder } from "./support/files.js";
import { runJob } from "./support/run-job.js";

const inline = { "howdah.local.inline": true };
const part = async (...args) => (await runJob(...args)).output["part-r-00000"];

test("a class has one instance for each attempt, with setup and cleanup", async () => {
  expect(await part(jobs.lifecycle, { a: "1\n2\n3\n", b: "1\n" })).toBe(
    "reduce setup\t0\nline\t7\nmap cleanup\t4\nmap setup\t2\nreduce cleanup\t3\n",
  );
});

test("the context has the attempt's ID and the properties, with the driver's over the job's", async () => {
  expect(await part(jobs.describing, { a: "x" }, { greeting: "from the driver" })).toMatch(
    /^from the driver\|kept\|attempt_local\d+_\d{4}_m_000000_0\t1\n$/,
  );
});

test("write captures its arguments at once, and values stay valid", async () => {
  expect(await part(jobs.reusing, { a: "x" }, inline)).toBe("[1]\t01 02\n");
});

test("a sum is exact if its total fits, and an error if it does not", async () => {
  const big = Number.MAX_SAFE_INTEGER;
  expect(await part(jobs.summing, { a: `${big}\n2\n${big}\n-${big}\n-5\n` }, inline)).toBe(`n\t${big - 3}\n`);
  const { status } = await runJob(jobs.summing, { a: `${big}\n1\n` }, inline);
  expect(status.failure).toMatchObject({ code: "OUT_OF_RANGE", key: "'n'" });
  expect(await part(jobs.least, { a: "3\n-2\n", b: "1\n" }, inline)).toBe("n\t-2\n");
});

test("comparators order and group the keys, and the reducer gets each group's first", async () => {
  expect(await part(jobs.caseBlind, { a: "bee\nAnt\n", b: "Bat\nape\nant\n" }, inline)).toBe("Ant\t3\nBat\t2\n");
});

describe("small files", () => {
  const files = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${100 + i}`, `${i}`]));
  const maps = async (definition, count, properties = {}) =>
    (await runJob(definition, files(count), { ...inline, ...properties })).status.map.tasks;

  test("share tasks from 100 on, and inputFile still names each", async () => {
    const { status, output } = await runJob(jobs.fileNames, files(100));
    expect(status.map.tasks).toBe(1);
    expect(output["part-r-00000"]).toBe(
      Object.entries(files(100))
        .map(([name, text]) => `${name}=${text}\t1\n`)
        .join(""),
    );
  });

  test("keep their own tasks when they are few, or when packing could change the output", async () => {
    expect(await maps(jobs.fileNames, 99)).toBe(99);
    expect(await maps(jobs.lifecycle, 100)).toBe(100);
    expect(await maps(jobs.fileNames, 100, { "mapreduce.job.reduces": 0 })).toBe(100);
  });

  test("are packed alike for any number of workers, because a task's number names its files", async () => {
    const folder = folderWith(Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`f${i}`, "x"])));
    const plan = async (workers) => {
      const job = new Job(jobs.fileNames).addInputPath(folder).setOutputPath(join(folder, "out"));
      job.getConfiguration().set("howdah.local.workers", workers);
      job.getConfiguration().set("mapreduce.input.fileinputformat.split.maxsize", "150000");
      return (await job.dryRun()).maps;
    };
    expect(await plan("1")).toEqual(await plan("7"));
  });

  test("follow howdah.input.pack", async () => {
    expect(await maps(jobs.lifecycle, 3, { "howdah.input.pack": true })).toBe(1);
    expect(await maps(jobs.fileNames, 100, { "howdah.input.pack": false })).toBe(100);
  });
});

describe("attempts", () => {
  test.each([0, 1])("only the one that succeeds counts, with %i reducers", async (reduces) => {
    const { output, counters } = await runJob(
      jobs.flaky,
      { a: "x\n" },
      { "fail.until": 3, "mapreduce.job.reduces": reduces },
    );
    expect(Object.values(output)).toEqual(["", "x\t1\n"]);
    expect(counters.get("seen", "lines")).toBe(1);
    expect(counters.get(CounterGroup.job, "NUM_FAILED_MAPS")).toBe(3);
  });

  test("the fourth failure fails the job, and each had a fresh worker", async () => {
    const { status } = await runJob(jobs.flaky, { a: "x\n" });
    expect(status.failure).toMatchObject({
      message: "Error: poisoned 1 times",
      attemptId: expect.stringMatching(/_3$/),
    });
  });

  test.each([
    ["loop", "TASK_TIMEOUT", { "mapreduce.task.timeout": 500 }],
    ["promise", "TASK_TIMEOUT", { "mapreduce.task.timeout": 500 }],
    ["heap", "OUT_OF_HEAP", { "howdah.local.heap.mb": 32 }],
  ])("one that is stuck on a %s is ended from outside, with its record named", async (by, code, limit) => {
    const { status } = await runJob(
      jobs.flaky,
      { a: "x\n" },
      { "fail.by": by, "mapreduce.map.maxattempts": 1, ...limit },
    );
    expect(status.failure).toMatchObject({ code, offset: 0, file: expect.stringMatching(/\/a$/) });
  });

  test("one that reports progress outlives the timeout", async () => {
    expect(await part(jobs.slow, { a: "x" }, { "mapreduce.task.timeout": 1000 })).toBe("x\t1\n");
  });
});

test.each([
  ["secondPass", /can be read only once/],
  ["keptValues", /after its call has finished/],
  ["timer", /context.write was called after/],
  ["unawaited", /context.write was called after/],
  ["floatingRejection", /forgotten/],
  ["swallowed", /whole number, but got NaN/],
  ["asyncCombiner", /combiner returned a promise/],
  ["partition", /partitioner returned 2.*from 0 to 1/],
  ["comparator", /sortComparator returned (true|false)/],
  ["counters", /more than 120 counters/],
  ["generator", /mapper is a generator/],
  ["generatorMethod", /method `reduce` is a generator/],
  ["noMethod", /method `map` is missing/],
  ["returnedPairs", /mapper returned \[ \[ 'x', 1 \] \], which would be lost/],
  ["returnedTotal", /reducer returned 1, which would be lost/],
  ["returnedByCombiner", /combiner returned 1, which would be lost/],
  ["indexedValues", /no length and no indexes/],
  ["unawaitedByReducer", /context.write was called after/],
  ["aggregate", /caused by Error: refused/],
  ["missingPath", /undefined cannot name an output file/],
  ["fraction", /whole numbers/],
  ["unlistedOutput", /Add the output 'x'/],
])("the mistake %s fails the job", async (name, message) => {
  const once = { "mapreduce.map.maxattempts": 1, "mapreduce.reduce.maxattempts": 1 };
  expect((await runJob(jobs.mistakes[name], { a: "x\ny\n" }, once)).status.failure.message).toMatch(message);
});

test.each([
  ["noMapper", /has no `mapper`/],
  ["twoParameters", /three parameters/],
  ["arrayMethod", /not an array/],
  ["otherOutputType", /`outputKey` and `outputValue`/],
])("the mistake %s comes with its cure", async (name, note) => {
  expect((await runJob(jobs.mistakes[name], { a: "x\n" }, inline)).status.failure.note).toMatch(note);
});

test("a runaway recursion shows each frame once", async () => {
  expect((await runJob(jobs.mistakes.recursion, { a: "x" }, inline)).status.failure.frames.length).toBeLessThan(3);
});

test("a combiner's error names its key, and not the record that the mapper was on", async () => {
  const { status } = await runJob(jobs.mistakes.throwingCombiner, { a: "x\n" }, inline);
  expect(status.failure).toMatchObject({ message: "Error: no", key: "'first'", record: undefined });
});

test.each([0, 1])("the context can be destructured, with a budget of %i bad records", async (budget) => {
  const { output, counters } = await runJob(
    jobs.destructuring,
    { a: "x" },
    { ...inline, "howdah.bad.records.max": budget },
  );
  expect([output["own-m-00000"], counters.get("seen", "lines")]).toEqual(["x\t1\n", 1]);
});

test("with no reducer, each record of a group keeps its own key as its value is converted", async () => {
  expect(await part(jobs.widening, { a: "x\nx\n" }, inline)).toBe("x\t0\t1.0\nx\t2\t1.0\n");
});

test("progress follows the mapper, not the reading", async () => {
  const folder = folderWith({ a: "x\n".repeat(50) });
  const job = new Job(jobs.stalling).addInputPath(join(folder, "a")).setOutputPath(join(folder, "out"));
  await job.submit();
  await expect.poll(() => job.mapProgress(), { timeout: 10_000 }).toBeCloseTo(0.18);
  await job.kill();
});

test.each([
  [jobs.caseBlind, { "mapreduce.job.reduces": 2 }, /one group would go to different reducers/],
  [jobs.summing, { "mapred.output.key.comparator.class": "a.B" }, /Java class.*`sortComparator`/],
  [jobs.summing, { "mapreduce.input.pathFilter.class": "a.B" }, /Java class.*glob/],
])("settings that cannot work are refused: %#", async (definition, properties, message) => {
  await expect(runJob(definition, { a: "1" }, properties)).rejects.toThrow(message);
});

test.each([
  [{ value: t.int }, /`key` must be a type/],
  [{ key: t.json, value: t.int }, /t.json\(\)/],
  [{ key: t.text, value: t.int, mapper: class {} }, /extends Mapper/],
  [{ key: t.text, value: t.int, groupBy: 1 }, /t.tuple key/],
  [{ key: t.text, value: t.text, reducer: sum }, /need a number type/],
])("defineJob refuses %j", (spec, message) => {
  expect(() => defineJob(spec)).toThrow(message);
});

describe("paths chosen per record", () => {
  const few = { ...inline, "howdah.output.open-files.max": 3, "mapreduce.job.reduces": 0 };
  const input = { in: "2020/a\n2021/a\nb\n2020/a\nb\n" };

  test("are committed with the rest, however few files may be open", async () => {
    expect((await runJob(jobs.byPath, input, few)).output).toEqual({
      _SUCCESS: "",
      "part-m-00000": "",
      "2020/a-m-00000": "2020/a\t1\n2020/a\t1\n",
      "2021/a-m-00000": "2021/a\t1\n",
      "b-m-00000": "b\t1\nb\t1\n",
    });
  });

  test("are an error past the limit if the format cannot be added to", async () => {
    expect((await runJob(jobs.byPathInBinary, input, few)).status.failure.code).toBe("TOO_MANY_FILES");
  });

  test.each(["../up", "/root", "a/../../up", "a//b", "_SUCCESS", "a\0b", "x".repeat(250)])("never %j", async (path) => {
    expect((await runJob(jobs.byPath, { in: path }, inline)).status.failure.code).toBe("BAD_OUTPUT_PATH");
  });
});

test("several inputs each have their format and mapper, in the definition's order", async () => {
  const folder = folderWith({ "a.jsonl": '{"id":"k","n":1}\n', "b.tsv": "k\t2\n" });
  const job = new Job(jobs.twoInputs)
    .setOutputPath(join(folder, "out"))
    .addInputPath(join(folder, "a.jsonl"), "objects");
  await expect(job.submit()).rejects.toThrow(/inputs \(pairs, objects\)/);
  await job.addInputPath(join(folder, "b.tsv"), "pairs").waitForCompletion(false);
  expect(readFolder(folder)["out/part-r-00000"]).toBe("k\tpair 2\nk\tobject 1\n");
});

describe("bad records", () => {
  const input = { a: '{"name":"ok","n":1}\n{oops\n{"name":"neg","n":-1}\n', b: '{"name":"half","n":0.5}\n' };

  test("fail the job by default, naming file, offset and record", async () => {
    const { status } = await runJob(jobs.picky, { a: input.a }, inline);
    expect(status.failure).toMatchObject({ file: expect.stringMatching(/\/a$/), offset: 20, record: "'{oops'" });
  });

  test("are set aside within the budget, with all that they had written", async () => {
    const { output, counters } = await runJob(jobs.picky, input, { "howdah.bad.records.max": 3 });
    expect(output).toMatchObject({ "part-r-00000": "all\t1\nok\t1\n", "names/part-m-00000": "ok\t1\n" });
    expect([counters.get("rows", "seen"), counters.get("howdah", "BAD_RECORDS")]).toEqual([1, 3]);
    const rejected = [0, 1].flatMap((map) =>
      output[`_rejected/part-m-0000${map}.jsonl`]
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );
    expect(rejected).toMatchObject([
      { offset: 20, record: "{oops" },
      { offset: 26, reason: "The mapper threw: negative" },
      { offset: 0, file: expect.stringMatching(/\/b$/), reason: expect.stringContaining("0.5") },
    ]);
  });

  test("share one budget among the tasks", async () => {
    const { status } = await runJob(jobs.picky, input, { ...inline, "howdah.bad.records.max": 2 });
    expect(status.failure.message).toMatch(/more than 2 bad records/);
  });
});
