import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { ByteWriter } from "../base/byte-writer.js";
import { cutIntoRanges, narrow } from "./key-range.js";
import { BATCH, KeyTable } from "./key-table.js";
import { merge } from "./merge.js";
import { mergeDown } from "./merge-passes.js";
import { segmentsOf } from "./run.js";
import { RunCursor } from "./run-cursor.js";
import { RunWriter } from "./run-writer.js";
import { SortBuffer } from "./sort-buffer.js";

// Few distinct bytes and long shared prefixes, so that ties reach every depth.
const keys = fc
  .tuple(fc.constantFrom(0, 0, 6, 7, 13, 30, 182), fc.array(fc.constantFrom(0, 1, 8, 127, 128, 255), { maxLength: 10 }))
  .map(([shared, rest]) => Buffer.from([...new Array(shared).fill(255), ...rest]).toString("hex"));
const keyLists = fc.array(keys, { maxLength: 600, size: "max" });
const byKey = (a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0);

function sorted(records, partitions = 1) {
  const buffer = new SortBuffer(64);
  buffer.reset(Infinity, partitions, undefined);
  for (const { key, value, partition = 0 } of records) {
    const keyStart = buffer.begin();
    buffer.out.bytes(Buffer.from(key, "hex"));
    const valueStart = buffer.out.length;
    buffer.out.text(value);
    buffer.commit(keyStart, valueStart, partition);
  }
  return buffer.sorted();
}

function drain(cursor) {
  const records = [];
  while (cursor.next()) {
    const { memory, keyStart, valueStart, end } = cursor;
    records.push({
      key: memory.bytes.toString("hex", keyStart, valueStart),
      value: memory.bytes.toString("utf8", valueStart, end),
    });
  }
  cursor.close();
  return records;
}

function newStore() {
  const folder = folderWith();
  let runs = 0;
  return { compressor: undefined, onBlock() {}, newPath: () => join(folder, String(runs++)) };
}

function spill(records, store) {
  const writer = new RunWriter(store);
  for (const partition of sorted(records)) writer.writeAll(partition);
  writer.endPartition();
  return writer.finish();
}

test("the sort buffer orders by partition and key, and keeps equal keys in order", () => {
  fc.assert(
    fc.property(keyLists, fc.integer({ min: 1, max: 3 }), (list, partitions) => {
      const records = list.map((key, i) => ({ key, value: String(i), partition: i % partitions }));
      const expected = Array.from({ length: partitions }, (_, partition) =>
        records
          .filter((record) => record.partition === partition)
          .map(({ key, value }) => ({ key, value }))
          .sort(byKey),
      );
      expect(Array.from(sorted(records, partitions), drain)).toEqual(expected);
    }),
  );
});

test("any number of runs, passes and key ranges gives one stable order", () => {
  const store = newStore();
  const settings = fc.record({ factor: fc.integer({ min: 2, max: 9 }), bytes: fc.constantFrom(1, 100_000, 1e9) });
  fc.assert(
    fc.property(
      fc.array(keyLists, { maxLength: 9 }),
      settings,
      fc.integer({ min: 1, max: 5 }),
      (lists, limits, pieces) => {
        const runs = lists.map((list, run) => list.map((key, i) => ({ key, value: `${run}.${i}`.padEnd(300) })));
        const segments = segmentsOf(
          runs.map((records) => spill(records, store)),
          0,
        );
        const merged = cutIntoRanges(segments, pieces, store, (record) => record.valueStart).flatMap((range) => {
          const final = mergeDown(
            segments.flatMap((segment) => narrow(segment, range, store)),
            { ...limits, order: undefined },
            store,
          );
          expect(final.segments.length).toBeLessThanOrEqual(limits.factor);
          return drain(
            merge(
              final.segments.map((segment) => new RunCursor(segment, store)),
              undefined,
            ),
          );
        });
        expect(JSON.stringify(merged)).toBe(JSON.stringify(runs.flat().sort(byKey)));
      },
    ),
    { numRuns: 25 },
  );
});

describe("a damaged run", () => {
  const records = Array.from({ length: 500 }, (_, i) => ({ key: "00", value: String(i).padEnd(200) }));

  test("is an error wherever a bit has flipped", () => {
    const store = newStore();
    const [segment] = segmentsOf([spill(records, store)], 0);
    const intact = readFileSync(segment.path);
    const inHeader = fc.tuple(fc.constantFrom(...segment.marks), fc.nat(11)).map(([mark, at]) => mark + at);
    fc.assert(
      fc.property(fc.oneof(inHeader, fc.nat(intact.length - 1)), fc.nat(7), (at, bit) => {
        writeFileSync(segment.path, intact.with(at, intact[at] ^ (1 << bit)));
        expect(() => drain(new RunCursor(segment, store))).toThrow(/is damaged/);
      }),
    );
  });

  test("is an error if it is cut short between blocks", () => {
    const store = newStore();
    const [segment] = segmentsOf([spill(records, store)], 0);
    truncateSync(segment.path, segment.marks[1]);
    expect(() => drain(new RunCursor(segment, store))).toThrow(/is damaged/);
  });
});

test("the key table keeps a number for each key as a Map does, while it grows", () => {
  const table = new KeyTable(1 << 20);
  fc.assert(
    fc.property(
      fc.array(fc.array(keys, { maxLength: BATCH, size: "max" }), { maxLength: 20, size: "max" }),
      (batches) => {
        table.clear();
        const numbers = new Map();
        for (const batch of batches) {
          const staged = new ByteWriter();
          const bounds = new Int32Array(BATCH + 1);
          for (const [i, key] of batch.entries()) {
            staged.bytes(Buffer.from(key, "hex"));
            bounds[i + 1] = staged.length;
            numbers.set(key, (numbers.get(key) ?? 0) + 1);
          }
          const places = new Int32Array(batch.length);
          table.lookUp(staged.memory, bounds, batch.length, places);
          for (const place of places)
            table.numbers[place < 0 ? ~place : place] = place < 0 ? 1 : table.numbers[place] + 1;
        }
        const held = [];
        for (let place = table.nextPlace(-1); place >= 0; place = table.nextPlace(place)) {
          const key = new ByteWriter();
          table.copyKey(place, key);
          held.push([key.written().toString("hex"), table.numbers[place]]);
        }
        expect(held.sort().join()).toBe([...numbers].sort().join());
      },
    ),
    { numRuns: 15 },
  );
});
