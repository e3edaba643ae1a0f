// `howdah check`: each mistake is caught and named, and correct jobs pass.
import { appendFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../src/base/package-files.js";
import { howdah } from "./support/cli.js";
import { folderWith } from "./support/files.js";

const READINGS = Array.from({ length: 200 }, (_, i) => `s${(i * i) % 7}\t${((i * 37) % 101) / 10 - 5}\n`).join("");

/** `fields` are added to a job whose mapper writes each station and its reading. */
function check(fields: string, prelude = "", ...options: string[]) {
  const job = `
    import { defineJob, keyValueTextInput, Mapper, sum, t } from "howdah";
    const mean = (key, values, context) => {
      const all = [...values];
      context.write(key, all.reduce((a, b) => a + b) / all.length);
    };
    ${prelude}
    export default defineJob({
      ...{ input: keyValueTextInput(), key: t.text, value: t.double, reducer: sum },
      ...{ mapper: (id, reading, context) => context.write(id, Number(reading)) },
      ${fields}
    });`;
  return howdah(folderWith({ "job.ts": job, "in.tsv": READINGS }), ["check", "job.ts", "in.tsv", ...options]);
}

const BY_STATION = `
  key: t.tuple(t.text, t.double),
  mapper: (id, reading, context) => context.write([id, Number(reading)], 1),`;

test.each([
  [
    "a mean as combiner",
    "combiner: mean, reducer: mean",
    /FAILED +the combiner applied once.*\n.*a mean.*\n.*key: 's0'/,
  ],
  [
    "a combiner that is right only once",
    "combiner: (key, values, context) => context.write(key, [...values].length), mapper: (id, _, context) => context.write(id, 1)",
    /ok +the combiner applied once.*\n +FAILED +the combiner applied repeatedly/,
  ],
  ["a comparator with no equality", "sortComparator: (a, b) => (a < b ? -1 : 1)", /no total order.*\n.*'s\d' > 's\d'/],
  [
    "a comparator that is not transitive",
    "sortComparator: (a, b) => (Math.abs(a[1] - b[1]) < 2 ? 0 : a[1] - b[1])",
    /no total order.*\n.*It says .* and .*, but /,
  ],
  [
    "a group that does not sort together",
    `${BY_STATION} groupingComparator: (a, b) => a[1] - b[1]`,
    /FAILED +the groupingComparator's groups/,
  ],
  [
    "a partitioner that splits a group",
    `${BY_STATION} groupBy: 1, partitioner: ([, reading], _, count) => Math.abs(Math.round(reading)) % count`,
    /FAILED +2 reducers, against 1\n.*partitioner splits a group.*\n.*'s0'.* to reducer/,
  ],
  [
    "a random key, even one that the reducer drops",
    `mapper: (id, _, context) => context.write(id + Math.random(), 1), reducer: (key, _, context) => context.write(key.slice(0, 2), 1)`,
    /FAILED +the same run again\n.*random key/,
  ],
  ["a random value", "reducer: (key, _, context) => context.write(key, Math.random())", /more than its input/],
  [
    "state in a module variable",
    "mapper: (id, _, context) => context.write(id, lines++)",
    /FAILED +a fresh worker for each task\n.*module variable/,
  ],
  [
    "state that ends with the split",
    "mapper: class extends Mapper { n = 0; map(id, _, context) { context.write(id, this.n++); } }",
    /FAILED +smaller splits/,
  ],
  [
    "the attempt's number in the result",
    "mapper: (id, _, context) => context.write(id, Number(context.attemptId.at(-1)))",
    /FAILED +every task retried/,
  ],
  ["a mapper that throws", "mapper() { throw new Error('no good'); }", /FAILED.*\n +Error: no good\n.*job\.ts:\d+/],
])("catches %s", async (_name, fields, report) => {
  const { status, stdout } = await check(fields, "let lines = 0;");
  expect(stdout).toMatch(report);
  expect(status).toBe(1);
});

test.each([
  ["a sum of doubles", "combiner: sum"],
  ["a sum of floats", "value: t.float, combiner: sum"],
  [
    "a sum that cancels, printed as text",
    `combiner: sum, outputValue: t.text,
     mapper(id, reading, context) { for (const share of [0.7, -0.3, -0.4]) context.write(id, reading * share); },
     reducer: (key, values, context) => context.write(key, "total " + [...values].reduce((a, b) => a + b))`,
  ],
])("passes %s", async (_name, fields) => {
  const { status, stdout } = await check(fields);
  expect(stdout).toMatch(/^Checked on .* records:\n( +ok .*\n){8}The job passed.\n$/);
  expect(status).toBe(0);
});

test("a job that relies on the input's order passes, with a note", async () => {
  const { status, stdout } = await check("reducer: (key, [first], context) => context.write(key, first)");
  expect(stdout).toMatch(/note +the values in reverse order\n.*That is safe/);
  expect(status).toBe(0);
});

test("a job may fix its number of reducers", async () => {
  const numbering =
    "reducer: class extends Reducer { n = 0; reduce(key, _, context) { context.write(key, this.n++); } }";
  const prelude = 'import { Reducer } from "howdah";';
  expect((await check(numbering, prelude)).stdout).toMatch(/FAILED +2 reducers, against 1\n.*share a reducer/);
  expect((await check(`${numbering}, conf: { "mapreduce.job.reduces": 1 }`, prelude)).status).toBe(0);
});

test.each([
  ["wordcount.ts", "in.tsv"],
  ["wordcount-driver.ts#wordCount", "in.tsv"],
  ["inverted-index.ts", "in.tsv", "names.tsv"],
  ["top-n.ts", "in.tsv"],
  ["sessions.ts", "clicks.tsv"],
  ["terasort.ts", "in.tsv"],
  ["teravalidate.ts", "in.tsv"],
  ["teragen.ts", "-D", "teragen.rows=100"],
  ["bayes-train.ts", "in.tsv"],
  ["station-lookup.ts", "in.tsv", "-files", "names.tsv#stations"],
  ["join.ts", "left=orders.csv", "right=customers.csv"],
])("passes the example %s", async (example, ...args) => {
  const folder = folderWith({
    "in.tsv": READINGS,
    "names.tsv": "s0\tNorth\n",
    "clicks.tsv": "ann\t5\nbob\t7\nann\t9000000\nann\t1\n",
    "orders.csv": "order,customer,product\n1,a,tea\n2,b,jam\n3,a,rye\n",
    "customers.csv": "customer,name\na,Ann\n",
  });
  const { status, stdout, stderr } = await howdah(folder, ["check", packageFile(`examples/${example}`), ...args]);
  expect([status, stdout + stderr]).toEqual([0, expect.stringContaining("The job passed.")]);
});

test("reads only a sample of a huge input", async () => {
  const folder = folderWith({ "big.txt": "" });
  const file = join(folder, "big.txt");
  // Only the start of each eighth holds lines. The rest is a hole: one record too large to read.
  for (let eighth = 1; eighth <= 8; eighth++) {
    appendFileSync(file, "word\n".repeat(100_000));
    truncateSync(file, eighth * 2 ** 32);
  }
  const { status, stdout } = await howdah(folder, ["check", packageFile("examples/wordcount.ts"), "big.txt"]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("Checked on a sample of")]);
});

test("says what is wrong with the command", async () => {
  const folder = folderWith({ empty: "", latin1: Buffer.from("caf\xe9\n", "latin1") });
  const run = (example, ...args) => howdah(folder, ["check", packageFile(`examples/${example}`), ...args]);
  expect(await run("grep.ts", "empty")).toMatchObject({ status: 2, stderr: expect.stringContaining("exports a Tool") });
  expect(await run("wordcount.ts")).toMatchObject({ status: 2, stderr: expect.stringContaining("Give the input") });
  expect(await run("wordcount.ts", "empty")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no records"),
  });
  expect(await run("wordcount.ts", "latin1")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/utf-8.*\n.*offset 0/),
  });
});
