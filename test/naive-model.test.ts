// The engine against a MapReduce of a few lines, for any split size, buffer size and number of workers.
import fc from "fast-check";
import { expect, test } from "vitest";
import { CounterGroup } from "../src/index.js";
import { shapes } from "./jobs/shapes.js";
import { runJob } from "./support/run-job.js";

const hashPartition = ({ key }, count) =>
  (new Int8Array(Buffer.from(key)).reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 1) & 0x7fffffff) % count;
const total = (key, numbers) => [`${key}\t${numbers.reduce((a, b) => a + b)}`];
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b));
const listed = (key, numbers) => [`${key}\t${numbers.join(",")},`];

const models = {
  sum: { reduce: total },
  bigSum: { reduce: total },
  max: { reduce: (key, numbers) => [`${key}\t${largest(numbers)}`] },
  identity: { reduce: (key, numbers) => numbers.map((number) => `${key}\t${number}`) },
  fold: { reduce: listed },
  handWritten: { reduce: listed },
  asyncClasses: { reduce: listed },
  byParity: { reduce: listed, partition: ({ number }, count) => (number & 1) % count },
  secondarySort: { reduce: (key, numbers) => [`${key}\t${largest(numbers)}\t${largest(numbers)}`] },
  byLength: { reduce: listed, partition: ({ key }, count) => key.length % count, rank: (key) => -key.length },
};

/** The keys here have no character past U+FFFF, so JavaScript orders them as UTF-8 does. */
function naive({ reduce, partition = hashPartition, rank = (key) => key }, records, reduces) {
  const parts = Array.from({ length: reduces }, () => new Map());
  for (const record of records) {
    const groups = parts[reduces === 1 ? 0 : partition(record, reduces)];
    if (!groups.has(rank(record.key))) groups.set(rank(record.key), { key: record.key, numbers: [] });
    groups.get(rank(record.key)).numbers.push(record.number);
  }
  const text = (groups) =>
    [...groups]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([, { key, numbers }]) => reduce(key, numbers).map((line) => `${line}\n`))
      .join("");
  const files = parts.map((groups, i) => [`part-r-0000${i}`, text(groups)]);
  return { files: { _SUCCESS: "", ...Object.fromEntries(files) }, groups: parts.reduce((n, { size }) => n + size, 0) };
}

function makeRecords({ seed, count, distinct, prefix }) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state;
  };
  const key = (id) => (id === 0 ? "" : `${["", "é", "\0", "语"][id % 4]}${"k".repeat(prefix)}${id.toString(36)}`);
  return Array.from({ length: count }, () => ({
    key: key((next() >>> 8) % distinct),
    number: next() >> (next() >>> 27),
  }));
}

async function check(shape, data, properties) {
  const records = makeRecords(data);
  const lines = records.map(({ key, number }) => `${key} ${number}\n`);
  // The first file is the smaller, so task numbers and input order disagree.
  const cut = Math.floor(lines.length / 3);
  const files = { a: lines.slice(0, cut).join(""), b: lines.slice(cut).join("") };
  const { splits, ...rest } = properties;
  const splitSize = Math.ceil((files.b.length + 1) / splits);
  const { output, status } = await runJob(shapes[shape], files, {
    ...rest,
    "mapreduce.input.fileinputformat.split.maxsize": splitSize,
  });
  const expected = naive(models[shape], records, properties["mapreduce.job.reduces"]);
  expect(status.failure).toBeUndefined();
  // Compared as one string, because a diff of megabytes takes minutes.
  expect(JSON.stringify(output) === JSON.stringify(expected.files), "the output equals the model's").toBe(true);
  expect(status.counters.toJSON()[CounterGroup.task]).toMatchObject({
    MAP_INPUT_RECORDS: records.length,
    MAP_OUTPUT_RECORDS: records.length,
    REDUCE_INPUT_GROUPS: expected.groups,
  });
  return status;
}

const data = (count) =>
  fc.record({
    seed: fc.integer(),
    count,
    distinct: fc.constantFrom(1, 40, 9000, 1e6),
    prefix: fc.constantFrom(0, 9, 40),
  });
const settings = (extra) =>
  fc.record({
    splits: fc.integer({ min: 1, max: 9 }),
    "mapreduce.job.reduces": fc.integer({ min: 1, max: 4 }),
    "mapreduce.task.io.sort.mb": fc.constantFrom(1, 2, 100),
    "mapreduce.task.io.sort.factor": fc.constantFrom(2, 3, 400),
    "mapreduce.map.output.compress": fc.boolean(),
    ...extra,
  });

test.each(Object.keys(shapes))("%s, on small input", (shape) =>
  fc.assert(
    fc.asyncProperty(
      data(fc.nat(1500)),
      settings({ "howdah.local.inline": fc.constant(true) }),
      async (input, properties) => {
        await check(shape, input, properties);
      },
    ),
    { numRuns: 6 },
  ),
);

test.each(Object.keys(shapes))("%s, on input past the buffer, with workers", (shape) =>
  fc.assert(
    fc.asyncProperty(
      data(fc.constant(50_000)),
      settings({
        splits: fc.constant(1),
        "mapreduce.task.io.sort.mb": fc.constant(1),
        "howdah.local.workers": fc.integer({ min: 1, max: 3 }),
      }),
      async (input, properties) => {
        await check(shape, input, properties);
      },
    ),
    { numRuns: 1, seed: fc.readConfigureGlobal().seed + Object.keys(shapes).indexOf(shape), endOnFailure: true },
  ),
);

test.each([
  ["identity", 1],
  ["identity", 100],
  ["secondarySort", 100],
])("%s, with workers sharing one reducer and %i MB each", async (shape, megabytes) => {
  const input = { seed: 1, count: 30_000, distinct: 5000, prefix: 500 };
  await check(shape, input, {
    splits: 3,
    "mapreduce.job.reduces": 1,
    "howdah.local.workers": 2,
    "mapreduce.task.io.sort.mb": megabytes,
  });
});
