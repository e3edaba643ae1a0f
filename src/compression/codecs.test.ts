import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chunksOf, joined } from "../../test/support/chunks.js";
import { Damage } from "./codec.js";
import { codecForPath, codecNamed, codecs } from "./codecs.js";

const text = Buffer.from(Array.from({ length: 3000 }, (_, i) => `line ${(i * i) % 997} of the text\n`).join(""));

describe.each(Object.values(codecs))("$name", (codec) => {
  const read = (bytes, size = 4096) => joined(codec.decompress(chunksOf(bytes, size), "/in/a"));

  test("reads every stream of a file, wherever its chunks are cut", async () => {
    const { compress } = await codec.load();
    const parts = fc.array(
      fc.oneof(
        fc.uint8Array(),
        fc.nat(2000).map((n) => text.subarray(0, n)),
      ),
      { minLength: 1, maxLength: 4 },
    );
    await fc.assert(
      fc.asyncProperty(parts, fc.integer({ min: 1, max: 300 }), async (parts, size) => {
        const file = Buffer.concat(parts.map((part) => compress(part)));
        expect((await read(file, size)).equals(Buffer.concat(parts))).toBe(true);
      }),
      { numRuns: 20 },
    );
  });

  test("round-trips bytes that do not compress, and stops at the limit", async () => {
    const { compress, decompress } = await codec.load();
    const raw = Buffer.concat([randomBytes(300_000), text]);
    const stored = compress(raw);
    expect(decompress(stored, raw.length).equals(raw)).toBe(true);
    expect(() => decompress(stored, raw.length - 1)).toThrow(/larger than/);
  });

  test("short inputs stay apart, and a damaged one does not spoil the next", async () => {
    const { compress, decompress } = await codec.load();
    const raws = [text.subarray(0, 50), Buffer.alloc(0), Buffer.alloc(100_000, "ab"), text.subarray(9, 400)];
    const stored = raws.map((raw) => compress(raw));
    for (const length of [0, stored[0].length - 1])
      expect(() => decompress(stored[0].subarray(0, length), 50)).toThrow(Damage);
    const found = stored.map((bytes) => decompress(bytes, 100_000));
    expect(found.map((bytes, i) => bytes.equals(raws[i]))).toEqual([true, true, true, true]);
  });

  test("a file that is cut short, or has text after it, is an error that names it", async () => {
    const stored = (await codec.load()).compress(text);
    for (const length of [1, 5, 11, stored.length >> 1, stored.length - 5, stored.length - 1]) {
      await expect(read(stored.subarray(0, length))).rejects.toThrow(`Cannot read /in/a as ${codec.name}`);
    }
    await expect(read(Buffer.concat([stored, text]))).rejects.toThrow("Cannot read /in/a");
  });

  test("passes on an error of its source, and closes the source when stopped early", async () => {
    const stored = (await codec.load()).compress(text);
    let closed = false;
    async function* source(count) {
      try {
        for (let i = 0; i < count; i++) yield Buffer.from(stored);
        throw new Error("disk failed");
      } finally {
        closed = true;
      }
    }
    for await (const _ of codec.decompress(source(1000), "a")) break;
    expect(closed).toBe(true);
    await expect(joined(codec.decompress(source(2), "a"))).rejects.toThrow(/^disk failed$/);
  });
});

test("zeros after a gzip member hide nothing", async () => {
  const file = Buffer.concat([gzipSync("a"), Buffer.alloc(600), gzipSync("b"), Buffer.alloc(600)]);
  for (const size of [7, 21, 5000]) {
    expect(String(await joined(codecs.gzip.decompress(chunksOf(file, size), "a")))).toBe("ab");
  }
});

test("codecs are found by extension and by Hadoop's names", () => {
  expect(["/a.gz", "/A.GZ", "/a.gz/b", "/a.txt", "gz"].map((path) => codecForPath(path)?.name)).toEqual([
    "gzip",
    "gzip",
    undefined,
    undefined,
    undefined,
  ]);
  const names = [
    "org.apache.hadoop.io.compress.GzipCodec",
    "DefaultCodec",
    "org.apache.hadoop.io.compress.DeflateCodec",
    "com.example.GzipCodec",
  ];
  expect(names.map((name) => codecNamed(name)?.name)).toEqual(["gzip", "deflate", "deflate", undefined]);
});
