// Reads a map's splits and calls the mapper on each record.
import { preview } from "../base/display.js";
import { errorMessage } from "../base/errors.js";
import { fileSystemFor } from "../fs/index.js";
import { type Counter, CounterGroup } from "../model/counters.js";
import type { InputFormat, RecordBatch } from "../model/input-format.js";
import { type Attempt, isPromise } from "./attempt.js";
import type { BadRecords, Effects } from "./bad-records.js";
import type { TaskContext } from "./context.js";
import type { UserCode } from "./user-code.js";
import type { MapSplit } from "./work.js";

type Batch = RecordBatch<unknown, unknown>;

export class MapFeed {
  private context: TaskContext;
  private batch: Batch | undefined;
  private index = 0;
  private readonly bytesRead: Counter;
  private totalBytes = 1;
  /** Added to an offset in the current split, it gives the bytes of the task's input that come before. */
  private origin = 0;

  /** `effects` is given when the job has a budget for bad records. */
  constructor(
    private readonly attempt: Attempt,
    private readonly mapper: UserCode<unknown>["run"],
    private readonly newContext: () => TaskContext,
    private readonly badRecords: BadRecords,
    private readonly effects: Effects | undefined,
  ) {
    this.context = newContext();
    this.bytesRead = attempt.counters.counter(CounterGroup.fileInput, "BYTES_READ");
    attempt.place = () => ({
      file: attempt.inputFile,
      offset: this.batch?.offsets[this.index],
      record: this.batch?.values[this.index],
    });
  }

  async readAll(format: InputFormat<unknown, unknown>, splits: readonly MapSplit[]): Promise<void> {
    const { attempt, bytesRead } = this;
    const { conf } = attempt.job;
    const records = attempt.counters.task("MAP_INPUT_RECORDS");
    this.totalBytes = splits.reduce((total, { length }) => total + length, 0) || 1;
    for (const [index, split] of splits.entries()) {
      attempt.inputFile = split.path;
      attempt.pulse.atSplit(index);
      this.origin = bytesRead.value - split.start;
      let uncounted = split.length;
      async function* open(start = 0, end?: number): AsyncGenerator<Buffer> {
        let at = start;
        for await (const chunk of (await fileSystemFor(split.path, conf)).read(split.path, start, end)) {
          // A format may look around its split, or read a header twice. That is not more input.
          const inSplit = Math.min(at + chunk.length, split.start + split.length) - Math.max(at, split.start);
          const counted = Math.min(Math.max(inSplit, 0), uncounted);
          at += chunk.length;
          uncounted -= counted;
          bytesRead.increment(counted);
          attempt.pulse.beat();
          yield chunk;
        }
      }
      for await (const batch of format.read(split, { conf, open, reject: (bad) => this.badRecords.reject(bad) })) {
        this.batch = batch;
        this.index = 0;
        await attempt.call(() => (this.effects ? this.mapForgiving(batch, this.effects) : this.mapAll(batch)));
        this.reportProgress(batch);
        this.batch = undefined;
        attempt.pulse.atRecord(-1);
        records.increment(batch.keys.length);
      }
    }
  }

  /** Returns a promise only if the mapper did. */
  private mapAll(batch: Batch): Promise<void> | undefined {
    const pending = this.mapUntilPromise(batch);
    return pending && this.mapRest(batch, pending);
  }

  private mapUntilPromise({ keys, values, offsets }: Batch): PromiseLike<unknown> | undefined {
    const { mapper, context } = this;
    const { pulse } = this.attempt;
    for (let i = this.index; i < keys.length; i++) {
      this.index = i;
      pulse.atRecord(offsets[i]!);
      const outcome = mapper(keys[i], values[i], context);
      if (isPromise(outcome)) return outcome;
    }
    return undefined;
  }

  private async mapRest(batch: Batch, first: PromiseLike<unknown>): Promise<void> {
    for (let pending: PromiseLike<unknown> | undefined = first; pending; pending = this.mapUntilPromise(batch)) {
      await pending;
      this.reportProgress(batch);
      this.retireContext();
      this.index++;
    }
  }

  private async mapForgiving(batch: Batch, effects: Effects): Promise<void> {
    const { keys, values, offsets } = batch;
    const { attempt, mapper } = this;
    effects.holding = true;
    for (; this.index < keys.length; this.index++) {
      const offset = offsets[this.index]!;
      const value = values[this.index];
      attempt.pulse.atRecord(offset);
      try {
        const outcome = mapper(keys[this.index], value, this.context);
        if (isPromise(outcome)) await Promise.resolve(outcome).finally(() => this.retireContext());
      } catch (error) {
        attempt.throwIfFailed();
        effects.discard();
        const record = typeof value === "string" ? value : preview(value, Infinity);
        this.badRecords.reject({ offset, record, reason: `The mapper threw: ${errorMessage(error)}` }, error);
      }
      effects.apply();
      this.reportProgress(batch);
    }
    effects.holding = false;
  }

  /** Reading runs far ahead of a slow mapper, so the offsets decide, unless the format's records all share one. */
  private reportProgress({ offsets }: Batch): void {
    const last = offsets.length - 1;
    const mapped = offsets[last]! > offsets[0]! ? this.origin + offsets[Math.min(this.index, last)]! : Infinity;
    this.attempt.pulse.fraction = Math.min(mapped, this.bytesRead.value) / this.totalBytes;
  }

  /** Each call that returns a promise keeps its context to itself, so that a late write cannot pass as the next one's. */
  private retireContext(): void {
    this.context.settled = true;
    this.context = this.newContext();
  }
}
