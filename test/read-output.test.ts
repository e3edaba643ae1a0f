// `readOutput` gives back what a job wrote, or refuses: it never gives other records.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Job, readOutput } from "../src/index.js";
import { given, routing, words, writers } from "./jobs/chains.js";
import { folderWith } from "./support/files.js";

async function collect(records) {
  const all = [];
  for await (const record of records) all.push(record);
  return all;
}

async function finished(job, properties = {}) {
  for (const [name, value] of Object.entries(properties)) job.getConfiguration().set(name, value);
  await job.setOutputPath(`${folderWith()}/out`).waitForCompletion(false);
  expect(job.getStatus().failure).toBeUndefined();
  return job;
}

async function roundTrip(definition, records, properties = {}) {
  given.records = records;
  return collect(readOutput(await finished(new Job(definition), properties)));
}

const awkward = '\ufeff a\tb\r, "象" NaN; ';
const bytes = Buffer.from([0, 9, 255]);
const RECORDS = {
  line: [
    [awkward, null],
    ["", null],
  ],
  scalars: [
    [
      [-1, awkward, 2n ** 63n - 1n],
      [1e21, Math.fround(0.1), true, bytes, 2 ** 53 - 1],
    ],
    [
      [7, "", -5n],
      [-1.5e-9, 3, false, Buffer.alloc(0), 0],
    ],
  ],
  nested: [
    [null, { id: -(2n ** 62n), items: [[`${awkward}\n`, 1e20, bytes]], none: null }],
    [null, { id: 1n, items: [], none: null }],
  ],
  json: [
    [1, { a: [1e20, null, "\t\n"] }],
    [2, "1"],
  ],
};

const cases = Object.keys(writers).flatMap((format) => Object.keys(RECORDS).map((types) => [format, types]));

test.each(cases)("%s holds %s", async (format, types) => {
  const read = roundTrip(writers[format][types], RECORDS[types]);
  if (/csv/i.test(format) && types === "json") await expect(read).rejects.toThrow(/CSV does not tell a t.json string/);
  else expect(await read).toEqual(RECORDS[types]);
});

test.each(["text", "csv"])("%s holds numbers that JSON lacks, and may be compressed", async (format) => {
  const records = [NaN, -Infinity].map((number) => [null, { id: 0n, items: [["", number, bytes]], none: null }]);
  const gzip = { "mapreduce.output.fileoutputformat.compress": "true" };
  expect(await roundTrip(writers[format].nested, records, gzip)).toEqual(records);
});

test.each([
  ["text", "\t", true],
  ["text", "::", true],
  ["csv", "\t", true],
  ["bareCsv", "\t", false],
])("any two texts come back from %s (%j) as they were, or not at all", async (format, separator, mayRefuse) => {
  const text = fc.string({ unit: fc.constantFrom(..."aaa:\t\n\r\"';="), maxLength: 2 });
  const properties = { "mapreduce.output.textoutputformat.separator": separator };
  const property = fc.asyncProperty(fc.array(fc.tuple(text, text), { maxLength: 2 }), async (records) => {
    const read = await roundTrip(writers[format].texts, records, properties).catch((error) => error.code);
    if (!mayRefuse || read !== "AMBIGUOUS_OUTPUT") expect(read).toEqual(records);
  });
  await fc.assert(property, { numRuns: 15, seed: 6 });
});

test.each([
  ["text", [["a\tb", "c"]], /no telling where the fields of the line .* end. Give the job `output: sequenceFileOutput/],
  ["text", [["a", "b\nc\td"]], /2 lines for 1 record/],
  ["csv", [["=1+1", "b"]], /may guard a formula.*escapeFormulas: false/],
])("%s that holds %j is refused", async (format, records, message) => {
  await expect(roundTrip(writers[format].texts, records)).rejects.toThrow(message);
});

test("parts, named outputs and chosen paths are read apart", async () => {
  const job = new Job(routing).addInputPath(folderWith({ a: "bb\na\n" })).setNumReduceTasks(2);
  await finished(job, { "mapreduce.multipleoutputs.counters": "true", "howdah.local.inline": "true" });
  expect((await collect(readOutput(job))).sort()).toEqual([
    ["a", 1],
    ["bb", 1],
  ]);
  expect(await collect(readOutput(job, words))).toEqual([
    ["bb", null],
    ["a", null],
  ]);
  expect(await collect(readOutput(job, "by/length"))).toEqual([
    ["bb", 2],
    ["a", 1],
  ]);
  expect(await collect(readOutput(job, "never/written"))).toEqual([]);
});

test("a job that has not succeeded is refused", async () => {
  await expect(collect(readOutput(new Job(routing)))).rejects.toThrow(/needs a job that has succeeded/);
});
