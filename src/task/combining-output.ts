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
import type { Keys } from "./keys.js";
import type { MapOutput, SortedOutput } from "./sorted-output.js";

const BATCH_BYTES = 64 * KB;
/** Below this many records for each key, sorting them all is cheaper than a table. */
const WORTHWHILE_REPEATS = 2;
/** After stepping aside, the table is tried again once this many times its records have passed. */
const REST_FACTOR = 16;

/** Passed from one attempt on this thread to the next, like the sort buffer. */
let idle: { table: KeyTable; budget: number } | undefined;

export class CombiningOutput implements MapOutput, KeyedSink {
  private readonly table: KeyTable;
  private readonly accumulator: Accumulator;
  /** The batch's keys. A partition that the job's own partitioner chose follows each, so that it stays apart. */
  private readonly staged = new ByteWriter(2 * BATCH_BYTES);
  private readonly bounds = new Int32Array(BATCH + 1);
  private readonly ids = new Int32Array(BATCH);
  private count = 0;
  private recordsInTable = 0;
  private recordsToBypass = 0;
  private partition: number | undefined;

  constructor(
    private readonly attempt: Attempt,
    private readonly keys: Keys,
    combiner: Combiner,
    private readonly sorted: SortedOutput,
    private readonly budget: number,
  ) {
    this.table = idle?.budget === budget ? idle.table : new KeyTable(budget);
    idle = undefined;
    this.accumulator = accumulatorFor(attempt.job.definition.value, combiner, this, this.table.capacity);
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
    this.flush(true);
    idle = { table: this.table, budget: this.budget };
    return this.sorted.finish();
  }

  keyOf(id: number): EncodedRecord {
    const { keys, keyBounds } = this.table;
    this.sorted.spillIfFull();
    const end = keyBounds[id + 1]! - (this.keys.userPartition ? 4 : 0);
    this.partition = this.keys.userPartition && keys.memory.view.getInt32(end);
    return { memory: keys.memory, keyStart: keyBounds[id]!, valueStart: end, end };
  }

  readonly records = { write: (record: EncodedRecord): void => this.sorted.add(record, this.partition) };

  private flush(thenDrain: boolean): void {
    const { table, staged, count } = this;
    table.lookUp(staged.memory, this.bounds, count, this.ids);
    const bytes = staged.length - (this.keys.userPartition ? 4 * count : 0) + this.accumulator.absorb(this.ids, count);
    this.attempt.counters.task("MAP_OUTPUT_BYTES").increment(bytes);
    this.attempt.pulse.beat();
    this.recordsInTable += count;
    this.count = 0;
    staged.length = 0;
    if (thenDrain || table.isFull) this.drain();
  }

  private drain(): void {
    const { table, recordsInTable } = this;
    this.accumulator.drain(table.size);
    this.sorted.spillIfFull();
    this.attempt.counters.task("MAP_OUTPUT_RECORDS").increment(recordsInTable);
    this.attempt.counters.task("COMBINE_INPUT_RECORDS").increment(recordsInTable);
    if (recordsInTable < table.size * WORTHWHILE_REPEATS) this.recordsToBypass = recordsInTable * REST_FACTOR;
    this.recordsInTable = 0;
    table.clear();
  }
}
