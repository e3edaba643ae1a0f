// Records that cannot be parsed, or on which the mapper throws. Within the budget, they go to _rejected/.
import { ByteReader } from "../base/byte-reader.js";
import { ByteWriter } from "../base/byte-writer.js";
import type { ByteSink } from "../base/bytes.js";
import { plural } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { jobProperties } from "../conf/properties/job.js";
import { CounterGroup, type Counters } from "../model/counters.js";
import type { BadRecord } from "../model/input-format.js";
import type { DataType } from "../model/types/data-type.js";
import type { Attempt } from "./attempt.js";
import { type Collector, type Destination, TaskContext } from "./context.js";
import type { OutputFiles } from "./output-files.js";

export const BAD_RECORDS = "BAD_RECORDS";

function overBudget(budget: number): string {
  return `The job has more than ${plural(budget, "bad record")}, which is all that ${jobProperties.badRecords.name} allows.`;
}

/** Tasks count alone, so the runner checks the job's total before it commits. */
export function checkBadRecords(counters: Counters, budget: number): void {
  if (counters.get(CounterGroup.howdah, BAD_RECORDS) <= budget) return;
  throw new HowdahError("BAD_RECORD", `${overBudget(budget)} Raise it to see them in _rejected/, or mend the input.`);
}

export class BadRecords {
  readonly budget: number;
  private file: ByteSink | undefined;

  constructor(
    private readonly attempt: Attempt,
    private readonly files: OutputFiles,
  ) {
    this.budget = attempt.job.conf.read(jobProperties.badRecords);
  }

  /** `thrown` is the mapper's own error, if that is what made the record bad. */
  reject({ offset, record, reason }: BadRecord, thrown?: unknown): void {
    const { attempt, budget } = this;
    const file = attempt.inputFile;
    const count = attempt.counters.counter(CounterGroup.howdah, BAD_RECORDS);
    if (count.value >= budget) {
      const note =
        budget > 0 ? overBudget(budget) : `To set such records aside, raise ${jobProperties.badRecords.name}.`;
      attempt.place = () => ({ file, offset, record, note });
      throw attempt.fail(thrown ?? new HowdahError("BAD_RECORD", reason));
    }
    count.increment();
    this.file ??= this.files.create("_rejected/part", ".jsonl");
    this.file.write(Buffer.from(`${JSON.stringify({ file, offset, reason, record })}\n`));
  }

  close(): void {
    this.file?.close();
  }
}

/** Holds back what the mapper does with one record, until it is known that the mapper did not throw. */
export class Effects {
  private readonly pending: (() => void)[] = [];
  private readonly scratch = new ByteWriter();
  private readonly reader = new ByteReader();
  private readonly destination: Destination;
  /** False during `setup` and `cleanup`, when there is no record to blame. */
  holding = false;

  constructor(
    private readonly attempt: Attempt,
    records: Collector,
    files: OutputFiles,
  ) {
    const { key, value } = attempt.job.definition;
    this.destination = {
      records: this.heldBack(records, key, value),
      file: (output, path) => {
        const file = files.file(output, path);
        return this.heldBack(file, file.output.keyType, file.output.valueType);
      },
    };
  }

  newContext(): TaskContext {
    return new HeldBackContext(this.attempt, this.destination, this);
  }

  later(effect: () => void): void {
    this.pending.push(effect);
    if (!this.holding) this.apply();
  }

  apply(): void {
    try {
      for (const effect of this.pending) effect();
    } catch (error) {
      throw this.attempt.fail(error);
    }
    this.discard();
  }

  discard(): void {
    this.pending.length = 0;
  }

  private heldBack(collector: Collector, keyType: DataType<unknown>, valueType: DataType<unknown>): Collector {
    return {
      write: (key, value) => {
        const keptKey = this.capture(keyType, key);
        const keptValue = this.capture(valueType, value);
        this.later(() => collector.write(keptKey, keptValue));
      },
    };
  }

  private capture(type: DataType<unknown>, value: unknown): unknown {
    const { scratch } = this;
    scratch.length = 0;
    type.encode(value, scratch, true);
    return typeof value === "object" ? type.decode(this.reader.over(scratch.memory, 0, scratch.length), true) : value;
  }
}

class HeldBackContext extends TaskContext {
  constructor(
    attempt: Attempt,
    destination: Destination,
    private readonly effects: Effects,
  ) {
    super(attempt, destination);
  }

  override counter(group: string, name: string): { increment(amount?: number): void } {
    const counter = super.counter(group, name);
    return { increment: (amount) => this.effects.later(() => counter.increment(amount)) };
  }

  /** Nothing has been written yet, so a value that its type refuses spoils only its own record. */
  protected override failed(error: unknown): unknown {
    return error;
  }
}
