import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Context, csvOutput, defineJob, Mapper, namedOutput, sum, t } from "howdah";
import { runJob, runMapper, runReducer } from "howdah/testing";
import { expect, test } from "vitest";
import ordersWithCustomers from "../../examples/join.js";
import sessions from "../../examples/sessions.js";
import terasort from "../../examples/terasort.js";
import wordCount from "../../examples/wordcount.js";
import { folderWith } from "../../test/support/files.js";
import { packageFile } from "../base/package-files.js";
import { CounterGroup } from "../model/counters.js";

test("runs a whole job on records, or on a file's content", async () => {
  const { output, counters } = await runJob(wordCount, [[0, "b a b"]]);
  expect(output).toEqual([
    ["a", 1],
    ["b", 2],
  ]);
  expect(counters.get(CounterGroup.task, "COMBINE_INPUT_RECORDS")).toBe(3);
  expect((await runJob(wordCount, "\uFEFFb a\r\nb")).output).toEqual(output);
  expect((await runJob(wordCount, [])).parts).toEqual([[]]);
});

test("partitions as Hadoop does", async () => {
  const { parts } = await runJob(wordCount, "a b c", { conf: { "mapreduce.job.reduces": 2 } });
  expect(parts).toEqual([
    [
      ["a", 1],
      ["c", 1],
    ],
    [["b", 1]],
  ]);
});

test("a mapper's output is neither sorted nor combined", async () => {
  expect((await runMapper(wordCount, "b a b")).output).toEqual([
    ["b", 1],
    ["a", 1],
    ["b", 1],
  ]);
});

test("a reducer gets its values in the job's order and grouping", async () => {
  const { output } = await runReducer(sessions, [
    [["ann", 9e6], [9e6]],
    [
      ["ann", 1],
      [1, 1],
    ],
  ]);
  expect(output).toEqual([
    ["ann", { start: 1, end: 1, clicks: 2 }],
    ["ann", { start: 9e6, end: 9e6, clicks: 1 }],
  ]);
});

test("takes each of several inputs by name", async () => {
  const { output } = await runJob(ordersWithCustomers, {
    left: "order,customer,product\n1,c1,tea\n",
    right: [[0, { customer: "c1", name: "Ann" }]],
  });
  expect(output).toEqual([["c1", ["Ann", "1", "tea"]]]);
  await expect(runJob(ordersWithCustomers, { middle: "" })).rejects.toThrow("members right and left");
});

test("a total order is spread over its parts", async () => {
  const records = Array.from({ length: 400 }, (_, i) => [String((i * 7919) % 1000).padStart(3, "0"), ""]);
  const { output, parts } = await runJob(terasort, records);
  expect(output).toEqual(records.toSorted());
  expect(parts.map((part) => part.length > 40)).toEqual([true, true, true, true]);
});

test("a job made inside a test has its closure, properties, files, counters and other outputs", async () => {
  const seen = [];
  const odd = namedOutput("odd", { key: t.int, value: t.null });
  class Lookup extends Mapper<number, string, string, number> {
    map(offset: number, line: string, context: Context<string, number>) {
      seen.push(context.inputFile.split("/").at(-1));
      context.counter("lines", context.conf.get("label")).increment();
      context.write(readFileSync(join(context.cacheFile("names"), line), "utf8"), 1);
      context.writeTo(odd, offset, null);
      context.writeTo(`by/${line}`, line, 2);
    }
  }
  const job = defineJob({ key: t.text, value: t.int, mapper: Lookup, reducer: sum, outputs: [odd] });
  const result = await runJob(job, "x", { conf: { label: "all" }, files: { "names/x": "ex" }, inputFile: "day.log" });
  expect(seen).toEqual(["day.log"]);
  expect(result.output).toEqual([["ex", 1]]);
  expect(result.outputs).toEqual({ odd: [[0, null]], "by/x": [["x", 2]] });
  expect(result.counters.get("lines", "all")).toBe(1);
});

const parse = defineJob({
  key: t.text,
  value: t.int,
  mapper: (_offset, line, context) => context.write(line, JSON.parse(line)),
});

test("fails as the real job would, with the user's error and the record", async () => {
  await expect(runJob(parse, "1\nx")).rejects.toThrow(/SyntaxError[\s\S]*at offset 2\n +record: +'x'/);
  await expect(runMapper(parse, "1.5")).rejects.toMatchObject({ message: expect.stringContaining("t.int") });
  const wrongHeader = defineJob({ key: t.long, value: t.text, output: csvOutput({ header: ["one"] }) });
  await expect(runJob(wrongHeader, "a")).rejects.toThrow("header");
});

test("gives back rejected records", async () => {
  const { output, rejected } = await runJob(parse, "1\nx", { conf: { "howdah.bad.records.max": 1 } });
  expect(output).toEqual([["1", 1]]);
  expect(rejected).toMatchObject([{ offset: 2, record: "x" }]);
});

test("refuses what is no job or no input", async () => {
  await expect(runJob({}, "")).rejects.toThrow("the result of defineJob");
  await expect(runJob(wordCount, ["a b"])).rejects.toThrow("[key, value] pairs");
  await expect(runReducer(wordCount, [["a", 1]])).rejects.toThrow("[key, [values]] pairs");
});

test("concurrent runs keep apart, and leave the process as it was", async () => {
  const { exit } = process;
  const results = await Promise.all(["a", "b b", "c c c"].map((text) => runJob(wordCount, text)));
  expect(results.map(({ output }) => output)).toEqual([[["a", 1]], [["b", 2]], [["c", 3]]]);
  expect(process.exit).toBe(exit);
});

test("works under node:test, from the built package", () => {
  const folder = folderWith({
    "job.test.mjs": `
      import assert from "node:assert";
      import { test } from "node:test";
      import { defineJob, Mapper, sum, t } from "howdah";
      import { runJob } from "howdah/testing";
      class Lines extends Mapper { map(offset, line, context) { context.write(line, 1); } }
      const job = defineJob({ key: t.text, value: t.int, mapper: Lines, reducer: sum });
      test("counts", async () => assert.deepStrictEqual((await runJob(job, "a\\na")).output, [["a", 2]]));`,
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFile(""), join(folder, "node_modules/howdah"));
  const { status, stdout } = spawnSync(process.execPath, ["--test-reporter=tap", "job.test.mjs"], { cwd: folder });
  expect([status, String(stdout)]).toEqual([0, expect.stringContaining("# pass 1")]);
});
