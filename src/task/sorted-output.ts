// A map's output on its way to the reducers: encoded into the sort buffer, and spilled as sorted runs.
import { MB } from "../base/display.js";
import { inputProperties } from "../conf/properties/input.js";
import type { EncodedRecord } from "../model/output-format.js";
import type { DataType } from "../model/types/data-type.js";
import type { RecordCursor } from "../shuffle/cursor.js";
import type { Run, RunStore } from "../shuffle/run.js";
import { RunWriter } from "../shuffle/run-writer.js";
import { SortBuffer } from "../shuffle/sort-buffer.js";
import type { Attempt } from "./attempt.js";
import type { Combiner } from "./combiner.js";
import type { Collector } from "./context.js";
import { Groups } from "./groups.js";
import { keep, takeKept } from "./kept-memory.js";
import type { Keys } from "./keys.js";
import { recordTooLarge } from "./record-limit.js";

export interface MapOutput extends Collector {
  /** Spills what is left and adds to the attempt's counters. */
  finish(): Run[];
}

/** Room past the buffer's limit for what arrives before the next spill. Anything larger makes the buffer grow. */
const HEADROOM = 64 * MB;

export class SortedOutput implements MapOutput {
  private readonly buffer: SortBuffer;
  private readonly valueType: DataType<unknown>;
  private readonly maxRecordBytes: number;
  private readonly runs: Run[] = [];
  private records = 0;
  private bytes = 0;

  constructor(
    private readonly attempt: Attempt,
    private readonly keys: Keys,
    private readonly combiner: Combiner | undefined,
    private readonly store: RunStore,
    budget: number,
  ) {
    this.valueType = attempt.job.definition.value;
    this.maxRecordBytes = attempt.job.conf.read(inputProperties.maxRecordBytes);
    const kept = takeKept("sortBuffer");
    this.buffer = kept?.capacity === budget + HEADROOM ? kept : new SortBuffer(budget + HEADROOM);
    this.buffer.reset(budget, keys.partitions, keys.order);
  }

  write(key: unknown, value: unknown): void {
    const { buffer, keys } = this;
    const { out } = buffer;
    const keyStart = buffer.begin();
    keys.type.encode(key, out, true);
    const valueStart = out.length;
    this.valueType.encode(value, out, true);
    this.records++;
    this.bytes += out.length - keyStart;
    this.commit(keyStart, valueStart, keys.userPartition?.(key, value));
    this.spillIfFull();
  }

  /** Takes a record that a combiner wrote. It never spills, because a spill runs the combiner. */
  add({ memory, keyStart, valueStart, end }: EncodedRecord, partition: number | undefined): void {
    const start = this.buffer.begin();
    this.buffer.out.copy(memory, keyStart, end);
    this.commit(start, start + valueStart - keyStart, partition);
  }

  spillIfFull(): void {
    if (this.buffer.isFull) this.spill();
  }

  finish(): Run[] {
    if (!this.buffer.isEmpty) this.spill();
    keep("sortBuffer", this.buffer);
    this.attempt.counters.task("MAP_OUTPUT_RECORDS").increment(this.records);
    this.attempt.counters.task("MAP_OUTPUT_BYTES").increment(this.bytes);
    return this.runs;
  }

  private commit(keyStart: number, valueStart: number, partition: number | undefined): void {
    const { memory, length } = this.buffer.out;
    if (length - keyStart > this.maxRecordBytes) throw recordTooLarge(length - keyStart, this.maxRecordBytes);
    this.buffer.commit(keyStart, valueStart, partition ?? this.keys.partitionOf(memory, keyStart, valueStart));
  }

  private spill(): void {
    const writer = new RunWriter(this.store);
    try {
      for (const records of this.buffer.sorted()) {
        if (this.combiner) this.combineInto(writer, records, this.combiner);
        else writer.writeAll(records);
        writer.endPartition();
      }
      this.runs.push(writer.finish());
    } finally {
      writer.close();
    }
    this.buffer.clear();
    const { counters } = this.attempt;
    counters.task("SPILLED_RECORDS").increment(writer.records);
    counters.task("MAP_OUTPUT_MATERIALIZED_BYTES").increment(this.runs.at(-1)!.bounds.at(-1));
  }

  private combineInto(writer: RunWriter, records: RecordCursor, combiner: Combiner): void {
    const groups = new Groups(records, {});
    let alone = 0;
    while (groups.nextGroup()) {
      if (groups.hasMore()) {
        combiner.combine(groups.first, groups, writer);
      } else {
        writer.write(groups.first);
        alone++;
      }
    }
    this.attempt.counters.task("COMBINE_INPUT_RECORDS").increment(groups.records - alone);
  }
}
