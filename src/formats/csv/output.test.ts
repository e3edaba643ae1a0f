import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/files.js";
import { readRecords, writeRecords } from "../../../test/support/formats.js";
import { t } from "../../model/types/t.js";
import { csvInput } from "./input.js";
import { csvOutput } from "./output.js";

const write = async (options, types, records) => String(await writeRecords(csvOutput(options), types, records));

test("makes columns of the parts of keys and values", async () => {
  const value = t.struct({ id: t.bigint, tags: t.array(t.text), raw: t.bytes });
  const types = [t.tuple(t.text, t.desc(t.double)), value];
  const records = [[["a;b", -1.5], { id: -(2n ** 63n), tags: ["x"], raw: Buffer.from("hi") }]];
  const row = '"a;b",-1.5,-9223372036854775808,"[""x""]",aGk=\n';
  expect(await write({}, types, records)).toBe(`key1,key2,id,tags,raw\n${row}`);
  expect(await write({ header: false }, types, records)).toBe(row);
  expect(await write({ header: ["a", "b"], separator: ":" }, [t.text, t.int], [["1:2", 3]])).toBe('a:b\n"1:2":3\n');
  await expect(write({ header: ["a"] }, types, [])).rejects.toThrow("key1");
});

test("escapes formulas, but not numbers, unless told not to", async () => {
  const cells = ["=1+1", "+A1", "-1+1", "@SUM(A1)", "\tx", " =1", "-1.5", "a=b"];
  const records = cells.map((cell) => [cell, null]);
  expect(await write({ header: ["=h"] }, [t.text, t.null], records)).toBe(
    `'=h\n'=1+1\n'+A1\n'-1+1\n'@SUM(A1)\n"'\tx"\n' =1\n-1.5\na=b\n`,
  );
  expect(await write({ escapeFormulas: false }, [t.text, t.null], [["=1", null]])).toBe("key\n=1\n");
});

test("writes what csvInput reads back", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a象 ",;\n\r\ufeff'), maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(cell, cell)), async (records) => {
      const file = await write({ escapeFormulas: false }, [t.text, t.text], records);
      const rows = await readRecords(csvInput(), `${folderWith({ file })}/file`);
      expect(rows.map(([, row]) => [row.key, row.value])).toEqual(records);
    }),
  );
});
