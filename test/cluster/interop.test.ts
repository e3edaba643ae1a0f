// Other programs read what howdah writes. The Parquet tests beside that format ask DuckDB too.
import { join } from "node:path";
import { expect, test } from "vitest";
import { csvOutput, sequenceFileOutput, t, textOutput } from "../../src/index.js";
import { compressedWith, writeWith } from "../support/binary-files.js";
import { duckdb } from "../support/duckdb.js";
import { folderWith } from "../support/files.js";
import { hadoop } from "./support.js";

// Hadoop's zstd needs a native library that this cluster lacks.
const CODECS = ["gzip", "deflate", "bzip2", "snappy", "lz4"];

/** What `hadoop fs -text` prints for `files`. */
async function hadoopText(files: { bytes: Buffer; extension: string }[]) {
  const named = files.map(({ bytes, extension }, i) => [`part-${i}${extension}`, bytes] as const);
  const folder = folderWith(Object.fromEntries(named));
  return hadoop("fs", "-text", ...named.map(([name]) => `file://${join(folder, name)}`));
}

const recordsOf = (count) =>
  Array.from({ length: count }, (_, i) => [i - 5, `大象 ${i % 100} `.repeat(i % 9)] as const);
const linesOf = (records) => records.map((record) => `${record.join("\t")}\n`).join("");

test.each(CODECS)("Hadoop reads text compressed with %s: empty, and in several pieces", async (codec) => {
  const records = recordsOf(21_000);
  expect(Buffer.byteLength(linesOf(records))).toBeGreaterThan(900_000);
  const write = (some) => writeWith(textOutput(), [t.long, t.text], some, compressedWith(codec));
  expect(await hadoopText([await write([]), await write(records)])).toBe(linesOf(records));
});

test.each(CODECS)("Hadoop reads SequenceFiles of every layout with %s", async (codec) => {
  const records = recordsOf(5000);
  const blocks = { ...compressedWith(codec, "BLOCK"), "io.seqfile.compress.blocksize": 230_000 };
  const layouts = [{}, compressedWith(codec), blocks];
  const files = layouts.map((properties) => writeWith(sequenceFileOutput(), [t.long, t.text], records, properties));
  expect(await hadoopText(await Promise.all(files))).toBe(linesOf(records).repeat(layouts.length));
});

test("Hadoop reads every type from a SequenceFile", async () => {
  const cases = [
    [t.int, -7, "-7"],
    [t.vint, 300, "300"],
    [t.vlong, -(2 ** 52), "-4503599627370496"],
    [t.bigint, 2n ** 63n - 1n, "9223372036854775807"],
    [t.float, 0.25, "0.25"],
    [t.double, 1e21, "1.0E21"],
    [t.boolean, true, "true"],
    [t.bytes, Buffer.of(0, 255), "00 ff"],
    [t.json(), { a: [1] }, '{"a":[1]}'],
    [t.desc(t.text), "z", "z"],
    [t.tuple(t.text, t.array(t.vint)), ["a", [5]], "01 61 01 05 00"],
  ] as const;
  const files = cases.flatMap(([type, value]) =>
    ["RECORD", "BLOCK"].map((layout) =>
      writeWith(sequenceFileOutput(), [type, t.null], [[value, null]], compressedWith("snappy", layout)),
    ),
  );
  expect(await hadoopText(await Promise.all(files))).toBe(
    cases.map(([, , text]) => `${text}\t(null)\n`.repeat(2)).join(""),
  );
});

test("DuckDB reads CSV", async () => {
  const names = ["plain", 'say "hi", twice', "two\nlines", " 大象 "];
  const records = names.map((name, i) => [null, { name, n: i - 1 }] as const);
  const { bytes, extension } = await writeWith(
    csvOutput(),
    [t.null, t.struct({ name: t.text, n: t.long })],
    records,
    compressedWith("gzip"),
  );
  const folder = folderWith({ [`part${extension}`]: bytes });
  expect(await duckdb(`FROM read_csv('${folder}/*')`)).toEqual(names.map((name, i) => ({ name, n: String(i - 1) })));
});
