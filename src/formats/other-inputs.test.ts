import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { configured, readRecords, readSplits } from "../../test/support/formats.js";
import { codecs } from "../compression/codecs.js";
import { fixedLengthInput } from "./fixed-length-input.js";
import { generatedInput } from "./generated-input.js";
import { nLineInput, textInput } from "./text-input.js";
import { wholeFileInput } from "./whole-file-input.js";

const file = (content, name = "file") => `${folderWith({ [name]: content })}/${name}`;

test("gives each line of a bzip2 file to one split", async () => {
  const { compress } = await codecs.bzip2.load();
  const streams = ["\ufeffone\r", "\ntwo\n", "th", "r", "ee\n\nfour\r", "five"];
  const path = file(Buffer.concat(streams.map((text) => Buffer.from(compress(Buffer.from(text))))), "a.bz2");
  for (const splitSize of [3, 17, 40, 41, 90, 1000]) {
    const splits = await readSplits(textInput(), path, { splitSize });
    const lines = splits.flatMap((split) => split.records.map(([, line]) => line));
    expect(lines).toEqual(["one", "two", "three", "", "four", "five"]);
    expect(splits.filter((split) => split.records.length > 0).length > 1).toBe(splitSize < 1000);
  }
});

test("nLineInput follows the record delimiter, and refuses what it cannot cut", async () => {
  const properties = { "textinputformat.record.delimiter": "<>" };
  const splits = await readSplits(nLineInput(2), file("a<>b<>c<>d<>e"), { properties });
  expect(splits.map(({ records }) => records.map(([, line]) => line).join(""))).toEqual(["ab", "cd", "e"]);
  await expect(readSplits(nLineInput(), file(gzipSync("a"), "a.gz"))).rejects.toThrow("Decompress");
  await expect(readSplits(nLineInput(0), file("a"))).rejects.toThrow("1 or more");
});

test("fixedLengthInput joins chunks, and sees a partial record inside gzip", async () => {
  const records = await readRecords(fixedLengthInput(5), file("aaaaabbbbb"), { chunkSize: 3 });
  expect(records.map(String)).toEqual(["0,aaaaa", "5,bbbbb"]);
  await expect(readRecords(fixedLengthInput(5), file(gzipSync("aaaaabb"), "a.gz"))).rejects.toThrow("2 bytes of a");
});

test("wholeFileInput gives a file as bytes or text, up to the record limit", async () => {
  const path = file("\ufeffa\nb");
  expect(await readRecords(wholeFileInput(), path, { splitSize: 1 })).toEqual([[path, Buffer.from("\ufeffa\nb")]]);
  expect(await readRecords(wholeFileInput({ text: true }), path)).toEqual([[path, "a\nb"]]);
  await expect(readRecords(wholeFileInput({ text: true }), file(Buffer.from([0xe9])))).rejects.toThrow("not valid");
  const properties = { "howdah.record.max.bytes": 1000 };
  const inflating = file(gzipSync(Buffer.alloc(100_000)), "a.gz");
  await expect(readRecords(wholeFileInput(), inflating, { properties })).rejects.toThrow("larger than the limit");
});

test.each([
  [0, 0],
  [2, 2],
  [5000, 3],
])("generatedInput shares %d records among %d maps", async (records, maps) => {
  const format = generatedInput((conf) => ({ records: Number(conf.get("rows")), maps: 3 }));
  const splits = await format.getSplits([], configured({ rows: records }));
  const keys = [];
  for (const split of splits) for await (const batch of format.read(split)) keys.push(...batch.keys);
  expect([splits.length, keys]).toEqual([maps, [...Array(records).keys()]]);
});
