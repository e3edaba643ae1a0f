import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/files.js";
import { readRecords, writeRecords } from "../../../test/support/formats.js";
import { t } from "../../model/types/t.js";
import { jsonLinesInput } from "./input.js";
import { jsonLinesOutput } from "./output.js";

async function values(file, options = {}, reading = {}) {
  const records = await readRecords(jsonLinesInput(options), `${folderWith({ file })}/file`, reading);
  return records.map(([, value]) => value);
}

test("reads any values at every split size, past blank lines", async () => {
  const lines = fc.array(fc.jsonValue({ maxDepth: 2 }).map(JSON.stringify), { minLength: 2, maxLength: 5 });
  const end = fc.constantFrom("\n", "\r\n", "\n \n");
  await fc.assert(
    fc.asyncProperty(lines, end, fc.integer({ min: 5, max: 99 }), async (lines, end, splitSize) => {
      const read = await values(`\ufeff${lines.join(end)}`, {}, { splitSize, chunkSize: splitSize });
      expect(read.map((value) => JSON.stringify(value, (_, v) => (typeof v === "bigint" ? Number(v) : v)))).toEqual(
        lines,
      );
    }),
  );
});

test("keeps integers past 2^53 exact, wherever they stand", async () => {
  const lines = Array.from({ length: 20 }, (_, i) => `{"${"k".repeat(i)}":[9007199254740993]}`);
  expect((await values(lines.join("\n"))).map((value) => Object.values(value)[0][0])).toEqual(
    lines.map(() => 9007199254740993n),
  );
  const mixed =
    '{"a":-12345678901234567890,"b":9007199254740991,"c":"\\" 12345678901234567890","d":0.12345678901234567}';
  expect(await values(`${mixed}\n9007199254740993.0`)).toEqual([
    { ...JSON.parse(mixed), a: -12345678901234567890n },
    9007199254740993n,
  ]);
});

test("rejects lines that are not JSON, each on its own", async () => {
  const rejected = [];
  expect(await values('{"a":1}\n[1\n2]\n3,4\n{"a":\n5', {}, { rejected })).toEqual([{ a: 1 }, 5]);
  expect(rejected.map(({ offset, record }) => `${offset} ${record}`)).toEqual(["8 [1", "11 2]", "14 3,4", '18 {"a":']);
});

test.each([(result) => result, async (result) => result])("validates and transforms by a schema", async (give) => {
  const issues = [{ message: "too small", path: [{ key: "n" }, 0] }];
  const schema = { "~standard": { validate: ({ n }) => give(n > 0 ? { value: n * 2 } : { issues }) } };
  const rejected = [];
  expect(await values('{"n":1}\n\n{"n":0}\n{"n":2}', { schema }, { rejected })).toEqual([2, 4]);
  expect(rejected).toEqual([{ offset: 9, record: '{"n":0}', reason: expect.stringContaining("n.0: too small") }]);
  expect(() => jsonLinesInput({ schema: {} })).toThrow("Standard Schema");
});

test("says so when a file is one JSON array, whatever the budget", async () => {
  const array = [{ a: 1 }, { a: 2 }];
  for (const file of [`${JSON.stringify(array)}\n\n`, `\n${JSON.stringify(array, null, 2)}`]) {
    await expect(values(file, {}, { rejected: [] })).rejects.toThrow("is one JSON array");
  }
  const properties = { "howdah.record.max.bytes": 10 };
  await expect(values(JSON.stringify(array), {}, { properties })).rejects.toThrow("one JSON array");
  expect(await values('["a",1]')).toEqual([["a", 1]]);
  expect(await values('[{"a":1}]\n[]')).toEqual([[{ a: 1 }], []]);
});

test("writes keys and values exactly, or refuses", async () => {
  const write = async (types, ...records) => String(await writeRecords(jsonLinesOutput(), types, records));
  expect(await write([t.text, t.bigint], ["a\t\n", 2n ** 62n])).toBe('{"key":"a\\t\\n","value":4611686018427387904}\n');
  expect(await write([t.null, t.json()], [null, { a: [1] }])).toBe('{"a":[1]}\n');
  expect(await write([t.tuple(t.int, t.text), t.null], [[1, "a"], null])).toBe('[1,"a"]\n');
  await expect(write([t.text, t.array(t.double)], ["a", [NaN]])).rejects.toThrow("cannot hold NaN");
});
