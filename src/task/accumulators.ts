// What a combining table keeps for each key: a running number, or a log of values for the combiner to read.
import { ByteReader } from "../base/byte-reader.js";
import { ByteWriter } from "../base/byte-writer.js";
import type { EncodedRecord } from "../model/output-format.js";
import { type DataType, isNumeric, type NumericType } from "../model/types/data-type.js";
import { BATCH } from "../shuffle/key-table.js";
import type { Combiner, RecordSink } from "./combiner.js";
import type { ValueSource } from "./values.js";

export interface Accumulator {
  /** Checks and captures the value of the batch's record `index`. False if the table must be drained now. */
  stage(index: number, value: unknown): boolean;
  /** Takes the staged values, given the numbers of their keys. Returns their size when encoded. */
  absorb(ids: Int32Array, count: number): number;
  /** Writes out the keys below `keyCount`, and forgets them. */
  drain(keyCount: number): void;
}

/** Where combined records go. `records` takes those of the key that `keyOf` last gave. */
export interface KeyedSink {
  keyOf(id: number): EncodedRecord;
  readonly records: RecordSink;
}

export function accumulatorFor(
  type: DataType<unknown>,
  combiner: Combiner,
  sink: KeyedSink,
  capacity: number,
): Accumulator {
  if (combiner.folding && isNumeric(type) && type.shape.kind !== "bigint") {
    const merge = combiner.folding.merge as (a: number, b: number) => number;
    return new RunningNumbers(type as NumericType<number>, merge, combiner, sink, capacity);
  }
  return new ValueLog(type, combiner, sink, capacity);
}

class RunningNumbers implements Accumulator {
  private readonly staged = new Float64Array(BATCH);
  private readonly encoded = new ByteWriter(BATCH * 9);
  private readonly results: Float64Array;
  private keyCount = 0;

  constructor(
    private readonly type: NumericType<number>,
    private readonly merge: (a: number, b: number) => number,
    private readonly combiner: Combiner,
    private readonly sink: KeyedSink,
    capacity: number,
  ) {
    this.results = new Float64Array(capacity);
  }

  stage(index: number, value: number): boolean {
    this.type.encode(value, this.encoded, true);
    this.staged[index] = value;
    return true;
  }

  absorb(ids: Int32Array, count: number): number {
    const { staged, results, merge, type, encoded } = this;
    for (let i = 0; i < count; i++) {
      const id = ids[i]!;
      let result = staged[i]!;
      if (id === this.keyCount) {
        this.keyCount++;
      } else {
        const merged = merge(results[id]!, result);
        // A partial result past the type's range is left in pieces, as in Combiner.
        if (type.holds(merged)) result = merged;
        else this.emit(id);
      }
      results[id] = result;
    }
    const bytes = encoded.length;
    encoded.length = 0;
    return bytes;
  }

  drain(keyCount: number): void {
    for (let id = 0; id < keyCount; id++) this.emit(id);
    this.keyCount = 0;
  }

  private emit(id: number): void {
    this.combiner.emit(this.sink.keyOf(id), this.results[id], this.sink.records);
  }
}

const LOG_BYTES_PER_VALUE = 8;

/** Values in the order in which they came. A counting sort by key number groups them, with no comparisons. */
class ValueLog implements Accumulator, ValueSource {
  group = 0;
  readonly value = new ByteReader();
  /** Value `i` is `log[bounds[i], bounds[i + 1])`, and belongs to the key `owners[i]`. */
  private readonly log = new ByteWriter();
  private readonly bounds: Int32Array;
  private readonly owners: Int32Array;
  private count = 0;
  /** While draining: value numbers by key, and the current key's part of them. */
  private readonly grouped: Int32Array;
  private position = 0;
  private groupEnd = 0;

  constructor(
    private readonly type: DataType<unknown>,
    private readonly combiner: Combiner,
    private readonly sink: KeyedSink,
    private readonly capacity: number,
  ) {
    this.bounds = new Int32Array(capacity + 1);
    this.owners = new Int32Array(capacity);
    this.grouped = new Int32Array(capacity);
  }

  stage(index: number, value: unknown): boolean {
    const { log, capacity } = this;
    const count = this.count + index + 1;
    this.type.encode(value, log, true);
    this.bounds[count] = log.length;
    return count < capacity && log.length < capacity * LOG_BYTES_PER_VALUE;
  }

  absorb(ids: Int32Array, count: number): number {
    this.owners.set(ids.subarray(0, count), this.count);
    this.count += count;
    return this.log.length - this.bounds[this.count - count]!;
  }

  drain(keyCount: number): void {
    const { owners, grouped, count, sink } = this;
    const starts = new Int32Array(keyCount + 1);
    for (let i = 0; i < count; i++) starts[owners[i]!]!++;
    for (let id = 1; id <= keyCount; id++) starts[id]! += starts[id - 1]!;
    for (let i = count - 1; i >= 0; i--) grouped[--starts[owners[i]!]!] = i;
    for (let id = 0; id < keyCount; id++) {
      this.position = starts[id]!;
      this.groupEnd = starts[id + 1]!;
      this.combiner.combine(sink.keyOf(id), this, sink.records);
      this.group++;
    }
    this.count = 0;
    this.log.length = 0;
  }

  nextValue(): boolean {
    if (this.position === this.groupEnd) return false;
    const index = this.grouped[this.position++]!;
    this.value.over(this.log.memory, this.bounds[index]!, this.bounds[index + 1]!);
    return true;
  }
}
