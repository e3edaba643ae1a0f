import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compressedWith, manifestDigest, mutationsOf } from "../../test/support/binary-files.js";
import { chunksOf, joined } from "../../test/support/chunks.js";
import { folderWith } from "../../test/support/files.js";
import { configured, readRecords, readSplits } from "../../test/support/formats.js";
import { vectorPath, vectors } from "../../test/support/vectors.js";
import { HowdahError } from "../base/errors.js";
import { textInput } from "../formats/text-input.js";
import { codecs } from "./codecs.js";
import { prepareTextFiles, refuseCompressed, spillCompressor } from "./index.js";

const lines = (records) => records.map(([, line]) => line);
const digest = (records) => manifestDigest(lines(records).map((line) => Buffer.from(line)));
const saved = (name, bytes) => join(folderWith({ [name]: bytes }), name);
const text = Buffer.from(Array.from({ length: 200 }, (_, i) => `line ${(i * i) % 997}\n`).join(""));

describe("text that Hadoop compressed", () => {
  const cases = vectors("files/manifest.json").filter(({ inputs }) => inputs.format === "TextInputFormat");
  const damaged = ({ hazard, expected }) => hazard || expected.whole.error;

  test.each(cases.filter(damaged))("$name is an error that names it", async ({ name }) => {
    const path = vectorPath(`files/${name}`);
    for (const splitSize of [null, 1000])
      await expect(readRecords(textInput(), path, { splitSize })).rejects.toThrow(path);
  });

  test.each(cases.filter((each) => !damaged(each)))("$name", async ({ name, expected }) => {
    const path = vectorPath(`files/${name}`);
    expect(digest(await readRecords(textInput(), path, { chunkSize: 777 }))).toBe(expected.whole.sha256);
    for (const { splitSize, splits } of expected.bySplitSize ?? []) {
      const found = await readSplits(textInput(), path, { splitSize });
      expect(found.map(({ records }) => digest(records))).toEqual(splits.map(({ sha256 }) => sha256));
    }
  });
});

describe("splits of bzip2", () => {
  test("give the same lines at every size, wherever blocks cut them", async () => {
    const { compress } = await codecs.bzip2.load();
    const part = fc
      .array(fc.constantFrom("a", "bc", "\n", "\r", "\r\n"), { maxLength: 5 })
      .map((items) => items.join(""));
    const folder = folderWith();
    await fc.assert(
      fc.asyncProperty(
        fc.array(part, { minLength: 1, maxLength: 6 }),
        fc.integer({ min: 5, max: 90 }),
        async (parts, splitSize) => {
          const path = join(folder, "a.bz2");
          writeFileSync(path, Buffer.concat(parts.map((each) => compress(Buffer.from(each)))));
          const expected = parts.join("").split(/\r\n|\r|\n/);
          if (expected.at(-1) === "") expected.pop();
          expect(lines(await readRecords(textInput(), path, { splitSize }))).toEqual(expected);
        },
      ),
      { numRuns: 30 },
    );
  });

  test("are not misled by a block that holds a marker's bits", async () => {
    // A block lists the byte values that it uses as rows of 16 bits. These rows spell the marker.
    const used = [0x3141, 0x5926, 0x5359].flatMap((row, i) =>
      Array.from({ length: 16 }, (_, bit) => 0x20 + i * 16 + bit).filter((_, bit) => row & (0x8000 >> bit)),
    );
    const line = Buffer.from(used).toString();
    const stream = (await codecs.bzip2.load()).compress(Buffer.from(`${line}\n`));
    const bits = [...stream].map((byte) => byte.toString(2).padStart(8, "0")).join("");
    expect(bits.split((0x314159265359).toString(2).padStart(48, "0"))).toHaveLength(3);
    const path = saved("a.bz2", Buffer.concat([stream, stream, stream]));
    for (const splitSize of [null, 10, 33])
      expect(lines(await readRecords(textInput(), path, { splitSize }))).toEqual([line, line, line]);
  });

  test("never pass over a damaged block", async () => {
    const original = readFileSync(vectorPath("files/small-blocks.txt.bz2"));
    await fc.assert(
      fc.asyncProperty(fc.nat(original.length - 2), fc.integer({ min: 4000, max: 20_000 }), async (at, splitSize) => {
        const bytes = Buffer.from(original);
        bytes[at] ^= 0xff;
        const path = saved("a.bz2", bytes);
        await expect(readRecords(textInput(), path, { splitSize })).rejects.toThrow(`Cannot read ${path} as bzip2`);
      }),
      { numRuns: 6 },
    );
  });
});

describe.each(Object.values(codecs))("$name", (codec) => {
  test("output reads back, empty or in several pieces", async () => {
    const open = await prepareTextFiles(configured(compressedWith(codec.className)));
    for (const copies of [0, 520]) {
      const parts = [];
      const sink = open((extension) => {
        expect(extension).toBe(codec.extension);
        return { write: (bytes) => parts.push(Buffer.from(bytes)), close() {} };
      });
      const content = Array.from({ length: copies }, (_, i) => text.subarray(i % 7));
      for (const bytes of content) sink.write(bytes);
      sink.close();
      expect(parts).toHaveLength(copies ? 2 : 1);
      // Like most readers of this format, it stops after one stream.
      if (codec.name === "deflate") expect(inflateSync(Buffer.concat(parts)).equals(Buffer.concat(content))).toBe(true);
      expect((await joined(codec.decompress(chunksOf(Buffer.concat(parts)), "a"))).equals(Buffer.concat(content))).toBe(
        true,
      );
    }
  });

  test("spills read back, and a short one is an error", async () => {
    const properties = { "mapreduce.map.output.compress": true, "mapreduce.map.output.compress.codec": codec.name };
    const { compress, decompress } = await spillCompressor(configured(properties));
    expect(compress(text).length).toBeLessThan(text.length);
    expect(decompress(compress(text), text.length)).toEqual(text);
    expect(() => decompress(compress(text), text.length + 1)).toThrow("spill file");
  });

  test("under a plain name, it is not read as text", async () => {
    const path = saved("a.txt", (await codec.load()).compress(text));
    await expect(readRecords(textInput(), path)).rejects.toThrow(
      new RegExp(`a.txt holds .* not text. Add .*${codec.extension}`),
    );
  });

  test("mutated files are read or refused, nothing else", async () => {
    await fc.assert(
      fc.asyncProperty(mutationsOf((await codec.load()).compress(text)), async (bytes) => {
        const result = await joined(codec.decompress(chunksOf(bytes, 300), "/in/a")).catch((error) => error);
        if (result instanceof HowdahError) expect(result.message).toContain("/in/a");
        else if (["gzip", "deflate", "bzip2"].includes(codec.name)) expect(result).toEqual(text);
        else expect(result).toBeInstanceOf(Buffer);
      }),
    );
  });
});

describe("zstd", () => {
  // printf 'howdah\n' | zstd, whose frames end in a checksum.
  const frame = Buffer.from("28b52ffd0458390000686f776461680a0deb35de", "hex");
  const read = (...parts) => joined(codecs.zstd.decompress(chunksOf(Buffer.concat(parts), 5), "a.zst"));

  test("makes several frames of a large input", async () => {
    const { compress, decompress } = await codecs.zstd.load();
    const large = Buffer.alloc(9_000_000, text);
    expect(decompress(compress(large), large.length).equals(large)).toBe(true);
  });

  test("verifies checksums, and passes over skippable frames", async () => {
    expect(String(await read(frame, Buffer.from("502a4d1802000000ffff", "hex"), frame))).toBe("howdah\nhowdah\n");
    const altered = Buffer.from(frame.toString("latin1").replace("howdah", "hadoop"), "latin1");
    await expect(read(frame, altered)).rejects.toThrow("checksum");
  });
});

test("a small file that inflates to 100 GB meets the record limit at once", async () => {
  const block = Buffer.of(0x02, 0x00, 0x10, 0x61);
  const zstd = Buffer.concat([Buffer.from("28b52ffd0058", "hex"), Buffer.alloc(3_200_000, block)]);
  const member = (await codecs.gzip.load()).compress(Buffer.alloc(10_000_000, "a"));
  const properties = { "howdah.record.max.bytes": "1m" };
  await expect(readRecords(textInput(), saved("a.zst", zstd), { properties })).rejects.toThrow("larger than the limit");
  await expect(readRecords(textInput(), saved("a.gz", member), { properties })).rejects.toThrow(
    "larger than the limit",
  );
});

test("ordinary text that starts like a compressed file is text", () => {
  for (const start of [
    "BZh9 is a header",
    "BZh91AY&SY starts a block",
    "x^2 + 1",
    "x\x01hive\x01row",
    "xڀ",
    "PK",
    "PAR1,SEQ6",
    "",
  ]) {
    expect(() => refuseCompressed(Buffer.from(start), "a")).not.toThrow();
  }
});

test("nothing is compressed unless asked, and an unknown codec is refused", async () => {
  expect(await spillCompressor(configured())).toBeUndefined();
  await expect(prepareTextFiles(configured(compressedWith("lzo")))).rejects.toThrow(/"lzo".*gzip, deflate, bzip2/);
});
