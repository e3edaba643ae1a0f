import { appendFileSync, truncateSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { readRecords } from "../../test/support/formats.js";
import { textInput } from "./text-input.js";

const ENCODING = "howdah.input.encoding";
const DELIMITER = "textinputformat.record.delimiter";

const read = (content, options = {}, name = "file") =>
  readRecords(textInput(), `${folderWith({ [name]: content })}/${name}`, options);

// In GBK 億 ends in the byte of "|"; in UTF-16 上 and ਅ hold the byte of LF.
const GBK = { 億: [0x83, 0x7c], 上: [0xc9, 0xcf], "。": [0xa1, 0xa3] };
const encoders = {
  "utf-8": (text) => Buffer.from(text),
  "utf-16le": (text) => Buffer.from(text, "utf16le"),
  "utf-16be": (text) => Buffer.from(text, "utf16le").swap16(),
  gbk: (text) => Buffer.from([...text].flatMap((character) => GBK[character] ?? character.charCodeAt(0))),
};

function naiveRecords(text, encode, delimiter) {
  const parts = text.split(delimiter ? new RegExp(`(${delimiter.replaceAll("|", "\\|")})`) : /(\r\n|\r|\n)/);
  const records = [];
  for (let i = 0, offset = 0; i < parts.length; i += 2) {
    if (i + 1 < parts.length || parts[i]) records.push([offset, parts[i]]);
    offset += encode(parts[i] + (parts[i + 1] ?? "")).length;
  }
  return records;
}

test.each(Object.keys(encoders))("gives the same %s records at every split and chunk size", async (encoding) => {
  const path = `${folderWith()}/file`;
  const encode = encoders[encoding];
  const letters = [..."ab|億上。\n\n\r", ...(encoding === "gbk" ? "" : "😀ਅĀ\ufffd")];
  const text = fc.string({ unit: fc.constantFrom(...letters), maxLength: 80, size: "max" });
  const delimiter = fc.constantFrom(null, null, null, "|", "。", "\n\n", "ab", "aab", "aba");
  const size = fc.integer({ min: 1, max: 50 });
  await fc.assert(
    fc.asyncProperty(text, delimiter, size, size, async (text, delimiter, splitSize, chunkSize) => {
      writeFileSync(path, encode(text));
      const properties = { [ENCODING]: encoding, ...(delimiter && { [DELIMITER]: delimiter }) };
      const records = await readRecords(textInput(), path, { properties, splitSize, chunkSize });
      expect(records).toEqual(naiveRecords(text, encode, delimiter));
    }),
  );
});

test.each(Object.keys(encoders))("reads long and short %s lines across pieces and chunks", async (encoding) => {
  const lengths = [...Array.from({ length: 900 }, (_, i) => i % 70), 5000, 1, 200_000, 0, 4095, 2047, 3];
  for (const [word, end] of [
    ["x", "\n"],
    ["上", "\r\n"],
  ]) {
    const text = lengths.map((length) => word.repeat(length)).join(end);
    const records = await read(encoders[encoding](text), { properties: { [ENCODING]: encoding }, splitSize: 99_999 });
    expect(records).toEqual(naiveRecords(text, encoders[encoding]));
  }
});

test("drops the byte order mark of UTF-16, and reads the upper half of windows-1252", async () => {
  const properties = { [ENCODING]: "utf-16le" };
  expect(await read(encoders["utf-16le"]("\ufeffa\nb"), { properties })).toEqual([
    [0, "a"],
    [6, "b"],
  ]);
  expect(await read(Buffer.from([0x80, 0xe9]), { properties: { [ENCODING]: "latin1" } })).toEqual([[0, "€é"]]);
});

test("does not take UTF-16 for compressed data", async () => {
  const properties = { [ENCODING]: "utf-16le" };
  expect(await read(encoders["utf-16le"]("ĀaĀaa"), { properties })).toEqual([[0, "ĀaĀaa"]]);
});

test("rejects only the lines with invalid bytes, and names the cure", async () => {
  const rejected = [];
  const records = await read(Buffer.from(`a\nb\xff\n${"c".repeat(600)}`, "latin1"), { rejected });
  expect(records.map(([offset]) => offset)).toEqual([0, 5]);
  expect(rejected).toEqual([{ offset: 2, record: "b\ufffd", reason: expect.stringContaining(ENCODING) }]);
  await expect(read("a\0b", { properties: { [ENCODING]: "utf-16le" } })).rejects.toThrow("not valid utf-16le");
  await expect(read(Buffer.from([0x83]), { properties: { [ENCODING]: "gbk" } })).rejects.toThrow("not valid gbk");
});

test.each([
  ["another encoding's mark", encoders["utf-16be"]("\ufeffa"), {}, `${ENCODING}=utf-16be`],
  ["a UTF-8 mark under GBK", "\ufeffa", { [ENCODING]: "gbk" }, `${ENCODING}=utf-8`],
  ["an unknown encoding", "a", { [ENCODING]: "klingon" }, "klingon"],
  ["an empty delimiter", "a", { [DELIMITER]: "" }, "is empty"],
  ["gzip under a plain name", gzipSync("a"), {}, ".gz"],
  ["a record above the limit", "ab\n12345\n", { "howdah.record.max.bytes": 4 }, /offset 3 .*howdah.record.max.bytes/],
])("refuses %s", async (_, content, properties, message) => {
  await expect(read(content, { properties })).rejects.toThrow(message);
});

test("stops at the record limit, however long the record is", async () => {
  const path = `${folderWith({ file: "a" })}/file`;
  truncateSync(path, 2 ** 33);
  await expect(readRecords(textInput(), path)).rejects.toThrow("limit of 64 MB");
});

test("reads gzip whole, and refuses it cut short", async () => {
  const gzip = gzipSync("one\ntwo\n");
  expect(await read(gzip, { splitSize: 4 }, "a.gz")).toEqual([
    [0, "one"],
    [4, "two"],
  ]);
  await expect(read(gzip.subarray(0, -4), {}, "a.gz")).rejects.toThrow("a.gz");
});

test("reads a file as long as it was when listed", async () => {
  const path = `${folderWith({ file: "one\ntwo" })}/file`;
  const changing = (change) => ({
    ...textInput(),
    read(split, context) {
      change();
      return textInput().read(split, context);
    },
  });
  const grows = changing(() => appendFileSync(path, "more\n"));
  expect((await readRecords(grows, path)).at(-1)).toEqual([4, "two"]);
  const shrinks = changing(() => truncateSync(path, 4));
  await expect(readRecords(shrinks, path)).rejects.toThrow("has shrunk");
});

test.each(["x", "象"])("a line of %s that is kept holds on to a few KB at most", async (letter) => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const path = `${folderWith({ file: Buffer.alloc(400 * 61 * 1000, `${letter.repeat(60 / Buffer.byteLength(letter))}\n`) })}/file`;
  const sampled = {
    ...textInput(),
    async *read(split, context) {
      for await (const { values } of textInput().read(split, context)) yield { keys: [0], values: [values[0]] };
    },
  };
  collect();
  const before = process.memoryUsage().heapUsed;
  const kept = await readRecords(sampled, path);
  collect();
  expect((process.memoryUsage().heapUsed - before) / kept.length).toBeLessThan(8 * 1024);
});
