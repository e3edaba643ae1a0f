import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { folderWith } from "../../../test/support/files.js";
import { readRecords, readSplits } from "../../../test/support/formats.js";
import { csvInput } from "./input.js";

const file = (content, name = "a.csv") => `${folderWith({ [name]: content })}/${name}`;

async function rows(content, options = {}, reading = {}) {
  return (await readRecords(csvInput(options), file(content), reading)).map(([, row]) => row);
}

const size = fc.integer({ min: 1, max: 50 });
const quote = (cell) => `"${cell.replaceAll('"', '""')}"`;

test.each([
  ["utf-8", (text) => Buffer.from(text)],
  ["utf-16be", (text) => Buffer.from(text, "utf16le").swap16()],
])("reads back any %s table at every split size", async (encoding, encode) => {
  const path = file("");
  const cell = fc.string({ unit: fc.constantFrom(...'a∢"",\n\r'), maxLength: 5 });
  const table = fc.array(fc.tuple(cell, cell), { maxLength: 8 });
  const [end, mark] = [fc.constantFrom("\n", "\r\n", "\r"), fc.constantFrom("", "\ufeff", "\ufeffTitle\n")];
  const write = (text) => (/^"|^$|[,\r\n]/.test(text) ? quote(text) : text);
  await fc.assert(
    fc.asyncProperty(table, end, mark, size, size, async (table, end, mark, splitSize, chunkSize) => {
      writeFileSync(path, encode(mark + ['"x",y', ...table.map((row) => row.map(write).join())].join(end)));
      const reading = { splitSize, chunkSize, properties: { "howdah.input.encoding": encoding } };
      const records = await readRecords(csvInput({ columns: ["x", "y"] }), path, reading);
      expect(records.map(([, row]) => [row.x, row.y])).toEqual(table);
    }),
    { numRuns: 150 },
  );
});

test("gives the same rows and bad records at every split size, however malformed the file", async () => {
  const path = file("");
  const body = fc.string({ unit: fc.constantFrom(...'a"",,\n\n\r', ', "'), maxLength: 50, size: "max" });
  const format = csvInput({ columns: ["x", "y"], separator: "," });
  // Under the lower limit each task finds its own first row; under the higher the client finds them all.
  const limit = fc.constantFrom(160, 9999);
  await fc.assert(
    fc.asyncProperty(body, size, size, limit, async (body, splitSize, chunkSize, limit) => {
      writeFileSync(path, `x,${body.length % 2 ? " " : ""}y\n${body}`);
      const read = async (reading) => {
        const rejected = [];
        return [await readRecords(format, path, { ...reading, rejected }), rejected];
      };
      const properties = { "howdah.record.max.bytes": limit };
      expect(await read({ splitSize, chunkSize, properties })).toEqual(await read({}));
    }),
    { numRuns: 300 },
  );
});

test("shares a file among its splits even where quoted text looks like rows", async () => {
  const lookalike = "1,2\n".repeat(5000);
  const plain = "3,4\n".repeat(30_000);
  const path = file(`x,y\n${plain}"${lookalike}","${'""'.repeat(9000)}"\n${plain}`);
  const properties = { "howdah.record.max.bytes": 50_000 };
  const splits = await readSplits(csvInput(), path, { splitSize: 13_001, properties });
  const all = splits.flatMap((split) => split.records.map(([, row]) => row.x));
  expect([all.length, all.filter((x) => x !== "3")]).toEqual([60_001, [lookalike]]);
  expect(Math.max(...splits.map((split) => split.records.length))).toBeLessThan(3600);
});

test.each([
  ["commas", "name,price\nfig,1.5\nyam,2\n"],
  ["semicolons", "name;price\nfig;1.5\nyam;2"],
  ["tabs, a mark and CRLF", "\ufeffname\tprice\r\nfig\t1.5\r\nyam\t2\r\n"],
  ["empty rows", "\n,\nname,price\n\nfig,1.5\n,\nyam,2\n\n\n"],
  ["a title", "Prices\nfor May,\n\nname,price\nfig,1.5\nyam,2\n"],
  ["Excel's hint", "sep=;\nname;price\nfig;1.5\nyam;2\n"],
  ["spaced names and empty columns", "name, price,,\nfig,1.5,,\nyam,2,,\n"],
  ["a space after each comma", 'name, "price"\nfig, 1.5\nyam, "2"\n'],
  ["quotes everywhere", '"name";"price"\n"fig";"1.5"\n"yam";"2"\n'],
])("reads a file with %s", async (_, content) => {
  const expected = [
    { name: "fig", price: "1.5" },
    { name: "yam", price: "2" },
  ];
  expect(await rows(content)).toEqual(expected);
  expect(await rows(content, { columns: ["price", "name"] }, { splitSize: 7 })).toEqual(expected);
  const packed = await readRecords(csvInput(), file(gzipSync(content), "a.csv.gz"));
  expect(packed.map(([, row]) => row)).toEqual(expected);
});

test.each([
  ["decimal commas", "a;b\n1,5;2\n3,5;4\n", {}, { a: "1,5", b: "2" }],
  ["one column", "a\nx;y\nz\nw\n", {}, { a: "x;y" }],
  ["an unnamed column", ",b\n0,x\n", {}, { b: "x", _c0: "0" }],
  ["only the columns asked for", "a,b,b\n1,2,3\n", { columns: ["a"] }, { a: "1" }],
  ["no header", "\ufeff1;2\n", { columns: ["a", "b"], header: false }, { a: "1", b: "2" }],
  ["names that are code", '__proto__,"""+x+"""\n1,2\n', {}, JSON.parse('{"__proto__":"1","\\"+x+\\"":"2"}')],
])("reads %s", async (_, content, options, first) => {
  expect(Object.entries((await rows(content, options))[0])).toEqual(Object.entries(first));
});

test("warns where it may have misjudged the header, which `columns` settles", async () => {
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  await rows("Title\na,b\n1,2\n");
  const grouped = "Who,,What\na,b,c\n1,2,3\n";
  await rows(grouped);
  expect(await rows(grouped, { columns: ["b"] })).toEqual([{ b: "2" }]);
  expect(stderr.mock.calls.flat()).toEqual([expect.stringContaining("a title"), expect.stringContaining("unnamed")]);
  stderr.mockRestore();
});

test("has no rows for an empty file or a header alone", async () => {
  for (const content of ["", "\n\n", "a,b"]) expect(await rows(content)).toEqual([]);
});

test("sets bad rows aside whole, with their offsets", async () => {
  const rejected = [];
  const content = Buffer.from('a,b\n1\n1,2,3\n"x"y,2\n"\xff\n1,2\n",3\na,b\n5,6\n7,"cut\n', "latin1");
  expect(await rows(content, { columns: ["a"] }, { rejected })).toEqual([{ a: "5" }]);
  rejected.sort((a, b) => a.offset - b.offset);
  expect(rejected.map(({ offset, reason }) => [offset, reason])).toEqual([
    [4, expect.stringContaining("1 field and the header has 2")],
    [6, expect.stringContaining("3 fields")],
    [12, expect.stringContaining("not closed")],
    [19, expect.stringContaining("not valid utf-8")],
    [30, expect.stringContaining("repeats the header")],
    [38, expect.stringContaining("not closed")],
  ]);
});

test.each([
  ["a,b\n1,2\n", { columns: ["a", "c"] }, "lacks 'c'"],
  ["a,a\n1,2\n", {}, "'a' twice"],
  ["a,b;c\n1,2;3\n", {}, "could be ',' or ';'"],
  [Buffer.from("é,b\n1,2\n", "latin1"), {}, "howdah.input.encoding"],
  ["a", { separator: "::" }, "one ASCII character"],
  ["a", { header: false }, "needs `columns`"],
  ["a", { delimiter: ";" }, 'no option "delimiter"'],
])("refuses %j with %j", async (content, options, message) => {
  await expect(rows(content, options)).rejects.toThrow(message);
});

test("stops at a quote that is never closed", async () => {
  const properties = { "howdah.record.max.bytes": 100 };
  await expect(rows(`a,b\n1,"2\n${"3,4\n".repeat(99)}`, {}, { properties })).rejects.toThrow(/offset 4 .*never closed/);
});
