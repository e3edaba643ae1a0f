// `defineJoin` against nested loops.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Configuration, defineJoin, Job, t } from "../src/index.js";
import { joins } from "./jobs/patterns.js";
import { folderWith, readFolder } from "./support/files.js";

async function runJoin(definition, left, right, properties = {}) {
  const text = (records) => records.map((record) => `${record.join("\t")}\n`).join("");
  const folder = folderWith({ left: text(left), right: text(right) });
  const conf = new Configuration();
  for (const [name, value] of Object.entries(properties)) conf.set(name, String(value));
  const job = new Job(definition, conf).addInputPath(`${folder}/left`, "left").addInputPath(`${folder}/right`, "right");
  const succeeded = await job.setOutputPath(`${folder}/out`).waitForCompletion(false);
  const output = succeeded ? Object.values(readFolder(`${folder}/out`)).join("") : "";
  return { lines: output.split("\n").slice(0, -1), failure: job.getStatus().failure };
}

function nestedLoops(type, left, right) {
  const lacks = (side, key) => side.every(([other]) => other !== key);
  const lines = left.flatMap(([key, a]) =>
    right.filter(([other]) => other === key).map(([, b]) => `${key}\t${a}|${b}`),
  );
  if (/left|full/.test(type)) for (const [key, a] of left) if (lacks(right, key)) lines.push(`${key}\t${a}|undefined`);
  if (/right|full/.test(type)) for (const [key, b] of right) if (lacks(left, key)) lines.push(`${key}\tundefined|${b}`);
  return lines;
}

const word = fc.string({ unit: fc.constantFrom("a", "b", "\0", "\x01", "象"), maxLength: 2 });
const records = fc.array(fc.tuple(word, word), { maxLength: 40, size: "max" });

test.each(Object.keys(joins))("%s gives the pairs that nested loops give", async (type) => {
  const property = fc.asyncProperty(records, records, fc.integer({ min: 1, max: 3 }), async (left, right, reduces) => {
    const properties = { "mapreduce.job.reduces": reduces, "howdah.local.inline": true };
    const { lines, failure } = await runJoin(joins[type], left, right, properties);
    expect(failure).toBeUndefined();
    expect(lines.sort()).toEqual(nestedLoops(type, left, right).sort());
  });
  await fc.assert(property, { numRuns: 8, seed: 6 });
});

const oneKey = (count) => new Array(count).fill(["k", "x".repeat(1000)]);

test("the left side of a key streams, in a heap that could not hold it", async () => {
  const { lines } = await runJoin(joins.inner, oneKey(50_000), [["k", "r"]], { "howdah.local.heap.mb": 32 });
  expect(lines).toHaveLength(50_000);
});

test("too many right records for a key fail the job with the key and the cure", async () => {
  const { failure } = await runJoin(joins.inner, [["k", "l"]], oneKey(2000), { "howdah.join.held.mb": 1 });
  expect(failure.message).toMatch(/fit in 1 MB. Make the side with many records for a key the left one/);
  expect(failure.key).toContain("k");
});

test("a join without reducers is refused", async () => {
  await expect(runJoin(joins.inner, [], [], { "mapreduce.job.reduces": 0 })).rejects.toThrow(/A join needs reducers/);
});

test.each([
  [{ type: "outer" }, /`type` must be one of inner, left, right, full/],
  [{ right: undefined }, /`right.value` must be a type/],
  [{ left: { value: t.text, map() {} } }, /`map` is not one of input, value, mapper/],
  [{ joiner: undefined }, /`joiner` must be a function/],
  [{ reducer() {} }, /`reducer` is not one of/],
])("defineJoin refuses %j", (change, message) => {
  const side = { value: t.text };
  const spec = { key: t.long, left: side, right: side, outputValue: t.text, joiner() {} };
  expect(() => defineJoin({ ...spec, ...change })).toThrow(message);
});
