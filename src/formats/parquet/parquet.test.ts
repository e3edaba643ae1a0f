import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, expectTypeOf, test } from "vitest";
import { compressedWith, mutationsOf, writeWith } from "../../../test/support/binary-files.js";
import { chunksOf } from "../../../test/support/chunks.js";
import { duckdb } from "../../../test/support/duckdb.js";
import { folderWith } from "../../../test/support/files.js";
import { configured, readRecords, readSplits } from "../../../test/support/formats.js";
import { HowdahError } from "../../base/errors.js";
import type { InputFormat } from "../../model/input-format.js";
import { t } from "../../model/types/t.js";
import { parquetInput, parquetOutput } from "./index.js";

const saved = (bytes) => join(folderWith({ "a.parquet": bytes }), "a.parquet");
const write = async (types, records, properties?, options?) =>
  (await writeWith(parquetOutput(options), types, records, properties)).bytes;
const rowsOf = async (path, options?) => (await readRecords(parquetInput(options), path)).map(([, row]) => row);

async function fromDuckDb(query, options = "") {
  const path = join(folderWith(), "a.parquet");
  await duckdb(`COPY (${query}) TO '${path}' (FORMAT parquet ${options})`);
  return path;
}

/** Reads `bytes` as one split, and tells `onFetch` of each range that it asks for. */
function batchesOf(bytes, format = parquetInput(), onFetch = (_length) => {}) {
  const split = { path: "/a.parquet", start: 0, length: bytes.length, fileLength: bytes.length };
  function open(start, end) {
    onFetch(end - start);
    return chunksOf(bytes.subarray(start, end));
  }
  return format.read(split, { conf: configured(), open, reject() {} });
}

describe("files that DuckDB wrote", () => {
  test("every value arrives exactly", async () => {
    const columns = {
      "9007199254740993::BIGINT": 9007199254740993n,
      "18446744073709551615::UBIGINT": 18446744073709551615n,
      "4294967295::UINTEGER": 4294967295,
      "0.3::DECIMAL(9,1)": 0.3,
      "-0.000000000000000012::DECIMAL(18,18)": "-0.000000000000000012",
      "-12345678901234567890.12::DECIMAL(38,2)": "-12345678901234567890.12",
      "DATE '1969-12-31'": "1969-12-31",
      "TIMESTAMP '1969-12-31 23:59:59.000123'": "1969-12-31T23:59:59.000123",
      "TIMESTAMP_NS '2024-01-02 03:04:05.123456789'": "2024-01-02T03:04:05.123456789",
      "TIMESTAMPTZ '2024-01-02 03:04:05+01'": "2024-01-02T02:04:05.000000Z",
      "chr(65279) || '大象'": "\ufeff大象",
      "'\\xFF\\x00'::BLOB": Buffer.of(255, 0),
      "'[9007199254740993]'::JSON": "[9007199254740993]",
      "'00000000-0000-0000-0000-000000000001'::UUID": "00000000-0000-0000-0000-000000000001",
      "[[1, NULL], NULL, []]": [[1, null], null, []],
      "{a: true, b: NULL::INT[]}": { a: true, b: null },
      "MAP {'k': 1.5::DOUBLE}": { k: 1.5 },
    };
    const list = Object.keys(columns).map((sql, i) => `CASE WHEN range = 0 THEN ${sql} END AS c${i}`);
    const [row, nulls] = await rowsOf(await fromDuckDb(`SELECT ${list} FROM range(2)`));
    expect(Object.values(row)).toEqual(Object.values(columns));
    expect(Object.values(nulls)).toStrictEqual(list.map(() => null));
  });

  const query = "SELECT range::INT AS n, 'w' || range % 7 AS word, range(range % 3) AS list FROM range(7000)";
  const records = Array.from({ length: 7000 }, (_, n) => [n, { n, word: `w${n % 7}`, list: [0n, 1n].slice(0, n % 3) }]);

  test.each(["uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw", "snappy, PARQUET_VERSION V2"])(
    "%s",
    async (codec) => {
      const path = await fromDuckDb(`${query} LIMIT 1500`, `, COMPRESSION ${codec}`);
      expect(await readRecords(parquetInput(), path)).toEqual(records.slice(0, 1500));
    },
  );

  test("row groups make the splits, and every split size gives the same records", async () => {
    const path = await fromDuckDb(query, ", ROW_GROUP_SIZE 2048");
    const splits = await readSplits(parquetInput(), path, { splitSize: 500 });
    expect(splits.map(({ records }) => records.length).filter(Boolean)).toEqual([2048, 2048, 2048, 856]);
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 1000, max: 40_000 }), async (splitSize) => {
        expect(await readRecords(parquetInput(), path, { splitSize })).toEqual(records);
      }),
      { numRuns: 4 },
    );
  });

  test("a column that is missing or cannot be read is named, with the cure", async () => {
    const path = await fromDuckDb("SELECT 1 AS a, INTERVAL 1 DAY AS b");
    await expect(rowsOf(path, { columns: ["c"] })).rejects.toThrow(
      `${path} has no column 'c'. Choose from [ 'a', 'b' ]`,
    );
    await expect(rowsOf(path)).rejects.toThrow(/column 'b' has the type INTERVAL.*parquetInput\(\{ columns \}\)/);
    expect(await rowsOf(path, { columns: ["a"] })).toEqual([{ a: 1 }]);
  });
});

test("only the named columns are fetched, and a large row group only as its rows are needed", async () => {
  const records = Array.from({ length: 600 }, (_, i) => [i, String(i).padEnd(10_000)]);
  const bytes = await write([t.int, t.text], records, { "parquet.compression": "uncompressed" });
  async function fetchedForOneBatch(columns) {
    let fetched = 0;
    for await (const _ of batchesOf(bytes, parquetInput({ columns }), (length) => (fetched += length))) break;
    return fetched;
  }
  expect(await fetchedForOneBatch(["key"])).toBeLessThan(10_000);
  expect(await fetchedForOneBatch(["value"])).toBeLessThan(bytes.length / 2);
});

test("the row type checks the column names", () => {
  expectTypeOf(parquetInput<{ a: string }>({ columns: ["a"] })).toEqualTypeOf<InputFormat<number, { a: string }>>();
  // @ts-expect-error
  parquetInput<{ a: string }>({ columns: ["b"] });
});

const key = t.tuple(t.text, t.desc(t.long));
const value = t.struct({
  pairs: t.array(t.tuple(t.vint, t.bigint)),
  any: t.json(),
  on: t.boolean,
  x: t.double,
  raw: t.bytes,
  no: t.null,
});
const records = Array.from({ length: 40 }, (_, i) => [
  [`é${i % 2}`, -i - 1],
  {
    pairs: i % 2 ? [] : [[i, 2n ** 62n]],
    any: i % 2 ? null : { a: 1 },
    on: i > 3,
    x: i % 2 ? 0 : -0,
    raw: Buffer.of(97),
    no: null,
  },
]) as any[];

describe("writing", () => {
  const settings = [
    {},
    { "parquet.block.size": 2000 },
    ...["gzip", "zstd", "lz4"].map((codec) => compressedWith(codec)),
  ];

  test.each(settings)("howdah and DuckDB read every type back: %j", async (properties) => {
    const path = saved(await write([key, value], records, properties));
    expect(await rowsOf(path)).toEqual(
      records.map(([[word, n], row]) => ({
        ...row,
        key1: word,
        key2: BigInt(n),
        pairs: row.pairs.map(([_1, _2]) => ({ _1, _2 })),
        any: JSON.stringify(row.any),
      })),
    );
    const found = await duckdb(
      `SELECT * REPLACE (signbit(x) AS x), typeof("any") AS type FROM '${path}' WHERE key2 <= -39`,
    );
    const both = { on: true, raw: "a", no: null, type: "JSON" };
    expect(found).toEqual([
      { ...both, key1: "é0", key2: "-39", pairs: [{ _1: 38, _2: String(2n ** 62n) }], any: '{"a":1}', x: true },
      { ...both, key1: "é1", key2: "-40", pairs: [], any: "null", x: false },
    ]);
  });

  test("columns can be renamed, a null key has none, and a file may have no rows", async () => {
    const named = saved(await write([t.text, t.int], [["a", 1]], {}, { columns: ["word", "count"] }));
    expect(await duckdb(`FROM '${named}'`)).toEqual([{ word: "a", count: 1 }]);
    expect(await rowsOf(saved(await write([t.null, t.float], [[null, 0.5]])))).toEqual([{ value: 0.5 }]);
    const empty = saved(await write([t.text, t.int], []));
    expect([await rowsOf(empty), await duckdb(`FROM '${empty}'`)]).toEqual([[], []]);
  });

  test("what Parquet cannot hold is refused before any record", async () => {
    await expect(write([t.text, t.struct({ key: t.int })], [])).rejects.toThrow("a name of its own");
    await expect(write([t.text, t.int], [], {}, { columns: ["a"] })).rejects.toThrow("[ 'key', 'value' ]");
    await expect(write([t.null, t.null], [])).rejects.toThrow("Parquet cannot store");
    await expect(write([t.text, t.int], [], compressedWith("bzip2"))).rejects.toThrow("Parquet has no bzip2 codec");
  });
});

describe("bad input", () => {
  test("a file that is cut short, or is not Parquet, is an error that names it", async () => {
    const bytes = await write([key, value], records);
    for (const damaged of [bytes.subarray(0, -1), bytes.subarray(0, 200), bytes.subarray(200), "", "a,b\n1,2\n"]) {
      const path = saved(damaged);
      await expect(rowsOf(path)).rejects.toThrow(`Cannot read ${path} as Parquet`);
    }
  });

  test("text that is not UTF-8 is refused", async () => {
    const bytes = await write([t.text, t.null], [["abc", null]], { "parquet.compression": "uncompressed" });
    bytes[bytes.indexOf("abc")] = 0xff;
    await expect(rowsOf(saved(bytes))).rejects.toThrow("its column 'key' is not UTF-8");
  });

  const originals = {
    ours: () => write([key, value], records, { "parquet.compression": "uncompressed" }),
    snappy: () => write([key, value], records),
    DuckDB: async () => {
      const query =
        "SELECT range AS n, 'w' || range % 3 AS w, range(range % 3) AS l, range::DECIMAL(20,2) AS d FROM range(40)";
      return readFileSync(await fromDuckDb(query, ", COMPRESSION uncompressed, PARQUET_VERSION V2"));
    },
  };

  test.each(Object.keys(originals))("mutated files are read or refused, nothing else: %s", async (name) => {
    await fc.assert(
      fc.asyncProperty(mutationsOf(await originals[name]()), async (bytes) => {
        try {
          for await (const batch of batchesOf(bytes)) expect(batch.keys.length).toBeLessThanOrEqual(40);
        } catch (error) {
          if (!(error instanceof HowdahError && error.message.includes("/a.parquet"))) throw error;
        }
      }),
      { numRuns: 200 },
    );
  });
});
