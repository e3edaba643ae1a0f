// Combines a map's output in a hash table before any sort, and steps aside while keys rarely repeat.
// Keys are looked up a batch at a time. What is kept for each key is up to an accumulator.
import { ByteWriter } from "../base/byte-writer.js";
import { KB } from "../base/display.js";
import type { EncodedRecord } from "../model/output-format.js";
import { BATCH, KeyTable } from "../shuffle/key-table.js";
import type { Run } from "../shuffle/run.js";
import { type Accumulator, accumulatorFor, type KeyedSink } from "./accumulators.js";
import type { Attempt } from "./attempt.js";
import type { Combiner } from "./combiner.js";
import { RecordBuffer } from "./groups.js";
import { keep, takeKept } from "./kept-memory.js";
import type { Keys } from "./keys.js";
import type { MapOutput, SortedOutput } from "./sorted-output.js";

const BATCH_BYTES = 64 * KB;
/** Below this many records for each key, sorting them all is cheaper than a table. */
const WORTHWHILE_REPEATS = 2;
/** After stepping aside, the table is tried again once this many times its records have passed. */
const REST_FACTOR = 16;

export class CombiningOutput implements MapOutput, KeyedSink {
  private readonly table: KeyTable;
  private readonly accumulator: Accumulator;
  /** The batch's keys. A partition that the job's own partitioner chose follows each, so that it stays apart. */
  private readonly staged = new ByteWriter(2 * BATCH_BYTES);
  private readonly bounds = new Int32Array(BATCH + 1);
  private readonly places = new Int32Array(BATCH);
  private count = 0;
  private recordsInTable = 0;
  private recordsToBypass: number;
  private readonly key = new RecordBuffer();
  private partition: number | undefined;

  constructor(
    private readonly attempt: Attempt,
    private readonly keys: Keys,
    combiner: Combiner,
    private readonly sorted: SortedOutput,
    private readonly budget: number,
  ) {
    const kept = takeKept("combining");
    this.table = kept?.budget === budget ? kept.table : new KeyTable(budget);
    this.recordsToBypass = kept?.recordsToBypass ?? 0;
    this.accumulator = accumulatorFor(attempt.job.definition.value, this.table, combiner, this);
  }

  write(key: unknown, value: unknown): void {
    if (this.recordsToBypass > 0) {
      this.recordsToBypass--;
      this.sorted.write(key, value);
      return;
    }
    const { staged, keys } = this;
    keys.type.encode(key, staged, true);
    const accumulatorHasRoom = this.accumulator.stage(this.count, value);
    if (keys.userPartition) staged.int32(keys.userPartition(key, value));
    this.bounds[++this.count] = staged.length;
    if (this.count === BATCH || staged.length >= BATCH_BYTES || !accumulatorHasRoom) this.flush(!accumulatorHasRoom);
  }

  finish(): Run[] {
    this.flush(false);
    this.drain();
    keep("combining", { table: this.table, budget: this.budget, recordsToBypass: this.recordsToBypass });
    return this.sorted.finish();
  }

  keyAt(place: number): EncodedRecord {
    const { key } = this;
    this.sorted.spillIfFull();
    key.length = 0;
    this.table.copyKey(place, key);
    if (this.keys.userPartition) {
      key.length -= 4;
      this.partition = key.memory.view.getInt32(key.length);
    }
    key.valueStart = key.length;
    return key.endRecord();
  }

  readonly records = { write: (record: EncodedRecord): void => this.sorted.add(record, this.partition) };

  private flush(accumulatorIsFull: boolean): void {
    const { table, staged, count } = this;
    table.lookUp(staged.memory, this.bounds, count, this.places);
    const bytes =
      staged.length - (this.keys.userPartition ? 4 * count : 0) + this.accumulator.absorb(this.places, count);
    this.attempt.counters.task("MAP_OUTPUT_BYTES").increment(bytes);
    this.attempt.pulse.beat();
    this.recordsInTable += count;
    this.count = 0;
    staged.length = 0;
    if (!accumulatorIsFull && !table.isFull) return;
    if (this.recordsInTable < table.size * WORTHWHILE_REPEATS) this.recordsToBypass = this.recordsInTable * REST_FACTOR;
    this.drain();
  }

  private drain(): void {
    const { table, recordsInTable } = this;
    if (recordsInTable === 0) return;
    this.accumulator.drain();
    this.sorted.spillIfFull();
    this.attempt.counters.task("MAP_OUTPUT_RECORDS").increment(recordsInTable);
    this.attempt.counters.task("COMBINE_INPUT_RECORDS").increment(recordsInTable);
    this.recordsInTable = 0;
    table.clear();
  }
}
