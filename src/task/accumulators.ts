// What a combining table keeps for each key: a running number, or a log of values for the combiner to read.
import { ByteReader } from "../base/byte-reader.js";
import { ByteWriter } from "../base/byte-writer.js";
import type { EncodedRecord } from "../model/output-format.js";
import { type DataType, isNumeric, type NumericType } from "../model/types/data-type.js";
import { BATCH, type KeyTable } from "../shuffle/key-table.js";
import type { Combiner, RecordSink } from "./combiner.js";
import type { ValueSource } from "./values.js";

export interface Accumulator {
  /** Checks and captures the value of the batch's record `index`. False if the table must be drained now. */
  stage(index: number, value: unknown): boolean;
  /** Takes the staged values, given what `lookUp` said of their keys. Returns their size when encoded. */
  absorb(places: Int32Array, count: number): number;
  /** Writes out all the keys. */
  drain(): void;
}

/** Where combined records go. `records` takes those of the key that `keyAt` last gave. */
export interface KeyedSink {
  keyAt(place: number): EncodedRecord;
  readonly records: RecordSink;
}

export function accumulatorFor(
  type: DataType<unknown>,
  table: KeyTable,
  combiner: Combiner,
  sink: KeyedSink,
): Accumulator {
  const foldsNumbers = combiner.folding && isNumeric(type) && type.shape.kind !== "bigint";
  return foldsNumbers
    ? new RunningNumbers(type as NumericType<number>, table, combiner, sink)
    : new ValueLog(type, table, combiner, sink);
}

class RunningNumbers implements Accumulator {
  private readonly staged = new Float64Array(BATCH);
  private readonly encoded = new ByteWriter(BATCH * 9);
  private readonly merge: (a: number, b: number) => number;

  constructor(
    private readonly type: NumericType<number>,
    private readonly table: KeyTable,
    private readonly combiner: Combiner,
    private readonly sink: KeyedSink,
  ) {
    this.merge = combiner.folding!.merge as (a: number, b: number) => number;
  }

  stage(index: number, value: number): boolean {
    this.type.encode(value, this.encoded, true);
    this.staged[index] = value;
    return true;
  }

  absorb(places: Int32Array, count: number): number {
    const { staged, merge, type, encoded } = this;
    const { numbers } = this.table;
    for (let i = 0; i < count; i++) {
      const place = places[i]!;
      if (place < 0) {
        numbers[~place] = staged[i]!;
        continue;
      }
      const merged = merge(numbers[place]!, staged[i]!);
      // A partial result past the type's range is left in pieces, as in Combiner.
      const fits = type.holds(merged);
      if (!fits) this.emit(place);
      numbers[place] = fits ? merged : staged[i]!;
    }
    const bytes = encoded.length;
    encoded.length = 0;
    return bytes;
  }

  drain(): void {
    for (let place = this.table.nextPlace(-1); place >= 0; place = this.table.nextPlace(place)) this.emit(place);
  }

  private emit(place: number): void {
    this.combiner.emit(this.sink.keyAt(place), this.table.numbers[place], this.sink.records);
  }
}

const LOG_BYTES_PER_VALUE = 8;

/** Values in the order in which they came. A counting sort by key groups them, with no comparisons. */
class ValueLog implements Accumulator, ValueSource {
  group = 0;
  readonly value = new ByteReader();
  /** Value `i` is `log[bounds[i], bounds[i + 1])`. It belongs to the key whose number in the table is `owners[i]`. */
  private readonly log = new ByteWriter();
  private readonly bounds: Int32Array;
  private readonly owners: Int32Array;
  private count = 0;
  private keyCount = 0;
  /** While draining: the values' indexes by key, and the current key's part of them. */
  private readonly grouped: Int32Array;
  private position = 0;
  private groupEnd = 0;

  constructor(
    private readonly type: DataType<unknown>,
    private readonly table: KeyTable,
    private readonly combiner: Combiner,
    private readonly sink: KeyedSink,
  ) {
    this.bounds = new Int32Array(table.capacity + 1);
    this.owners = new Int32Array(table.capacity);
    this.grouped = new Int32Array(table.capacity);
  }

  stage(index: number, value: unknown): boolean {
    const { log } = this;
    const { capacity } = this.table;
    const count = this.count + index + 1;
    this.type.encode(value, log, true);
    this.bounds[count] = log.length;
    return count < capacity && log.length < capacity * LOG_BYTES_PER_VALUE;
  }

  absorb(places: Int32Array, count: number): number {
    const { numbers } = this.table;
    for (let i = 0; i < count; i++) {
      const place = places[i]!;
      if (place < 0) numbers[~place] = this.keyCount++;
      this.owners[this.count++] = numbers[place < 0 ? ~place : place]!;
    }
    return this.log.length - this.bounds[this.count - count]!;
  }

  drain(): void {
    const { owners, grouped, count, keyCount, table, sink } = this;
    const starts = new Int32Array(keyCount + 1);
    for (let i = 0; i < count; i++) starts[owners[i]!]!++;
    for (let key = 1; key <= keyCount; key++) starts[key]! += starts[key - 1]!;
    for (let i = count - 1; i >= 0; i--) grouped[--starts[owners[i]!]!] = i;
    // Keys go in the order in which they came, so that a run, and any failure in it, can be repeated.
    const places = new Int32Array(keyCount);
    for (let place = table.nextPlace(-1); place >= 0; place = table.nextPlace(place))
      places[table.numbers[place]!] = place;
    for (let key = 0; key < keyCount; key++) {
      this.position = starts[key]!;
      this.groupEnd = starts[key + 1]!;
      this.combiner.combine(sink.keyAt(places[key]!), this, sink.records);
      this.group++;
    }
    this.count = 0;
    this.keyCount = 0;
    this.log.length = 0;
  }

  nextValue(): boolean {
    if (this.position === this.groupEnd) return false;
    const index = this.grouped[this.position++]!;
    this.value.over(this.log.memory, this.bounds[index]!, this.bounds[index + 1]!);
    return true;
  }
}
