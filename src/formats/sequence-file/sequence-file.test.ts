import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compressedWith, manifestDigest, mutationsOf, writeWith } from "../../../test/support/binary-files.js";
import { chunksOf } from "../../../test/support/chunks.js";
import { folderWith } from "../../../test/support/files.js";
import { configured, readRecords, readSplits } from "../../../test/support/formats.js";
import { vectorPath, vectors } from "../../../test/support/vectors.js";
import { ByteWriter } from "../../base/byte-writer.js";
import { HowdahError } from "../../base/errors.js";
import { readBigVint, writeVint } from "../../base/vint.js";
import { codecs } from "../../compression/codecs.js";
import { t } from "../../model/types/t.js";
import { readSequenceFile, sequenceFileInput } from "./input.js";
import { sequenceFileOutput } from "./output.js";
import { writableReader } from "./read-writable.js";
import { writableWriter } from "./write-writable.js";

function serialize(type, value) {
  const encoded = new ByteWriter();
  const out = new ByteWriter();
  type.encode(value, encoded, true);
  writableWriter(type)(encoded.memory, 0, encoded.length, out);
  return out.written();
}
const write = async (types, records, properties?) =>
  (await writeWith(sequenceFileOutput(), types, records, properties)).bytes;
const saved = (bytes) => join(folderWith({ "a.seq": bytes }), "a.seq");
const blocksOf = (bytes, codec) => ({ ...compressedWith(codec, "BLOCK"), "io.seqfile.compress.blocksize": bytes });

describe("Writables", () => {
  const long = (type, text) => (Number.isSafeInteger(Number(text)) ? [[type, Number(text)]] : []);
  const readings = {
    Text: (value) => (typeof value === "string" ? [[t.text, value]] : []),
    IntWritable: (value) => [[t.int, value]],
    VIntWritable: (value) => [[t.vint, value]],
    LongWritable: (value) => [[t.bigint, BigInt(value)], ...long(t.long, value)],
    VLongWritable: (value) => long(t.vlong, value),
    FloatWritable: ({ bits }) => [[t.float, Buffer.from(bits, "hex").readFloatBE()]],
    DoubleWritable: ({ bits }) => [[t.double, Buffer.from(bits, "hex").readDoubleBE()]],
    BooleanWritable: (value) => [[t.boolean, value]],
    BytesWritable: (value) => [[t.bytes, Buffer.from(value, "base64")]],
    NullWritable: () => [[t.null, null]],
  };

  test("are written and read as Hadoop does", () => {
    for (const { inputs, expected, hazard } of vectors("writables.json")) {
      if (inputs.kind !== "value" || hazard) continue;
      const bytes = Buffer.from(expected.serialized, "base64");
      const readAs = (stored, type) => writableReader(stored.shape, type.shape)!(bytes, 0, bytes.length);
      if (inputs.type === "VLongWritable") expect(readAs(t.vlong, t.bigint)).toBe(BigInt(inputs.value));
      if (inputs.value?.base64) expect(readAs(t.text, t.bytes)).toEqual(Buffer.from(inputs.value.base64, "base64"));
      for (const [type, value] of readings[inputs.type](inputs.value)) {
        expect(serialize(type, value)).toEqual(bytes);
        expect(readAs(type, type)).toEqual(value);
      }
    }
  });

  test("a vint keeps any safe integer", () => {
    fc.assert(
      fc.property(fc.maxSafeInteger(), (value) => {
        const out = new ByteWriter();
        writeVint(out, value);
        return readBigVint(out.written(), 0) === BigInt(value);
      }),
    );
  });
});

describe("files that Hadoop wrote", () => {
  const cases = vectors("files/manifest.json").filter(({ inputs }) => inputs.format === "SequenceFileInputFormat");
  const damaged = ({ hazard, expected }) => hazard || expected.whole.error;

  test.each(cases.filter(damaged))("$name is an error that names it", async ({ name }) => {
    const path = vectorPath(`files/${name}`);
    for (const splitSize of [null, 300]) {
      await expect(readRecords(sequenceFileInput(), path, { splitSize })).rejects.toThrow(
        `Cannot read ${path} as a SequenceFile`,
      );
    }
  });

  test.each(cases.filter((each) => !damaged(each)))("$name", async ({ name, expected }) => {
    const path = vectorPath(`files/${name}`);
    const { keyType, valueType, metadata } = await readSequenceFile(path, configured());
    expect(Object.fromEntries(metadata)).toEqual(expected.header.metadata);
    if (expected.header.valueClass.endsWith("VLongWritable")) {
      const records = await readRecords(sequenceFileInput(), path);
      return expect(records).toEqual(expected.whole.records.map(([key, value]) => [key, BigInt(value)]));
    }
    const digest = (records) =>
      manifestDigest(records.flatMap(([key, value]) => [serialize(keyType, key), serialize(valueType, value)]));
    expect(digest(await readRecords(sequenceFileInput(), path, { chunkSize: 333 }))).toBe(expected.whole.sha256);
    for (const { splitSize, splits } of expected.bySplitSize ?? []) {
      const found = await readSplits(sequenceFileInput(), path, { splitSize });
      expect(found.map(({ records }) => digest(records))).toEqual(splits.map(({ sha256 }) => sha256));
    }
  });

  test.each(["none.seq", "types-bytes-bytes-none.seq", "no-records.seq"])(
    "%s is written again alike, but for its sync bytes",
    async (name) => {
      const path = vectorPath(`files/${name}`);
      const { keyType, valueType } = await readSequenceFile(path, configured());
      const ours = await write([keyType, valueType], await readRecords(sequenceFileInput(), path));
      const headerEnd = Number(cases.find((each) => each.name === name).expected.header.length);
      expect(ours.fill(0, headerEnd - 16, headerEnd)).toEqual(readFileSync(path).fill(0, headerEnd - 16, headerEnd));
    },
  );
});

const key = t.tuple(t.text, t.desc(t.long), t.bigint);
const value = t.struct({
  tags: t.array(t.tuple(t.vint, t.bytes)),
  any: t.json(),
  on: t.boolean,
  x: t.float,
  no: t.null,
});
const composites = Array.from({ length: 12 }, (_, i) => [
  [`k\0${i}`, -(2 ** 40) * i - 1, 2n ** 62n],
  { tags: i % 2 ? [] : [[i, Buffer.of(0, 1)]], any: { é: [i, null] }, on: i > 3, x: i / 2, no: null },
]);
const layouts = [{}, ...Object.keys(codecs).flatMap((codec) => [compressedWith(codec), blocksOf(200, codec)])];

describe("from one job to the next", () => {
  test.each(layouts)("composite types survive, declared or not: %j", async (properties) => {
    const path = saved(await write([key, value], composites, properties));
    expect(await readRecords(sequenceFileInput(), path)).toEqual(composites);
    expect(await readRecords(sequenceFileInput({ key, value }), path)).toEqual(composites);
    expect((await readSequenceFile(path, configured())).keyType.name).toBe(key.name);
  });

  test("a long comes as a bigint unless it is declared, and JSON comes parsed", async () => {
    const path = saved(await write([t.long, t.json()], [[7, { a: 1 }]]));
    expect(await readRecords(sequenceFileInput(), path)).toEqual([[7n, { a: 1 }]]);
    expect(await readRecords(sequenceFileInput({ key: t.long, value: t.text }), path)).toEqual([[7, '{"a":1}']]);
  });

  test("every split size gives the same records", async () => {
    const records = Array.from({ length: 60 }, (_, i) => [i, "x".repeat(i * 173)]);
    for (const properties of [{}, blocksOf(9000, "snappy")]) {
      const bytes = await write([t.int, t.text], records, properties);
      const path = saved(bytes);
      await fc.assert(
        fc.asyncProperty(fc.integer({ min: bytes.length >> 5, max: bytes.length }), async (splitSize) => {
          expect(await readRecords(sequenceFileInput(), path, { splitSize, chunkSize: splitSize })).toEqual(records);
        }),
        { numRuns: 10 },
      );
    }
    const small = saved(await write([key, value], composites.slice(0, 3), blocksOf(1, "snappy")));
    expect(await readRecords(sequenceFileInput(), small, { splitSize: 1, chunkSize: 7 })).toEqual(
      composites.slice(0, 3),
    );
  });

  test("equal records give equal bytes, yet a SequenceFile inside another does not mislead its splits", async () => {
    const records = Array.from({ length: 3 }, (_, i) => [i, Buffer.alloc(110_000, i)]);
    const inner = await write([t.int, t.bytes], records);
    expect(inner.equals(await write([t.int, t.bytes], records))).toBe(true);
    const outer = saved(
      await write(
        [t.int, t.bytes],
        [
          [0, inner],
          [1, inner],
        ],
      ),
    );
    const found = await readRecords(sequenceFileInput({ value: t.bytes }), outer, { splitSize: 50_000 });
    expect(found.map(([, bytes]) => inner.equals(bytes))).toEqual([true, true]);
  });
});

describe("bad input", () => {
  test("a wrong type is refused with the right one", async () => {
    const path = saved(await write([key, value], composites));
    await expect(readRecords(sequenceFileInput({ key: t.text }), path)).rejects.toThrow(
      `Use sequenceFileInput({ key: ${key.name} })`,
    );
  });

  test("a class of someone's own can be read only as bytes", async () => {
    const file = await write([t.int, t.int], [[1, 2]]);
    file.write("com.example", file.indexOf("org.apache."));
    await expect(readRecords(sequenceFileInput(), saved(file))).rejects.toThrow(/com\.example.*key: t\.bytes/);
    expect(await readRecords(sequenceFileInput({ key: t.bytes }), saved(file))).toEqual([[Buffer.of(0, 0, 0, 1), 2]]);
  });

  test("a long past 2^53 and a Text that is not UTF-8 are bad records", async () => {
    const file = await write(
      [t.bigint, t.text],
      [
        [2n ** 53n, "a"],
        [1n, "bad"],
        [2n, "\ufffd"],
      ],
    );
    file[file.lastIndexOf("bad")] = 0xff;
    const rejected = [];
    expect(await readRecords(sequenceFileInput({ key: t.long }), saved(file), { rejected })).toEqual([[2, "\ufffd"]]);
    expect(rejected).toMatchObject([
      { reason: expect.stringContaining("t.bigint") },
      { reason: expect.stringContaining("t.bytes") },
    ]);
  });

  test.each([{}, compressedWith("gzip"), blocksOf(1, "zstd")])(
    "a record past the limit is refused: %j",
    async (properties) => {
      const path = saved(await write([t.int, t.bytes], [[1, Buffer.alloc(300_000)]], properties));
      const reading = readRecords(sequenceFileInput(), path, { properties: { "howdah.record.max.bytes": "100k" } });
      await expect(reading).rejects.toThrow(/larger than 100 KB.*howdah\.record\.max\.bytes/);
    },
  );

  test.each(layouts)("mutated files are read or refused, nothing else: %j", async (properties) => {
    const conf = configured();
    const mutations = mutationsOf(await write([key, value], composites.slice(0, 4), properties));
    await fc.assert(
      fc.asyncProperty(mutations, fc.constantFrom(0, 0, 600), async (bytes, start) => {
        const split = { path: "/a.seq", start, length: bytes.length, fileLength: bytes.length };
        const context = { conf, open: (from) => chunksOf(bytes.subarray(from), 500), reject() {} };
        try {
          for await (const batch of sequenceFileInput().read(split, context)) expect(batch.keys.length).toBeLessThan(9);
        } catch (error) {
          if (!(error instanceof HowdahError && error.message.includes("/a.seq"))) throw error;
        }
      }),
      { numRuns: 100 },
    );
  });
});
