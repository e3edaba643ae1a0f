// Runs the job's combiner on the values of one key.
import { compareBytes } from "../base/bytes.js";
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import type { JobDefinition } from "../model/definition.js";
import { type Folding, foldingOf } from "../model/folds.js";
import type { EncodedRecord } from "../model/output-format.js";
import { type DataType, isNumeric } from "../model/types/data-type.js";
import { type Attempt, isPromise } from "./attempt.js";
import { TaskContext } from "./context.js";
import { RecordBuffer } from "./groups.js";
import type { Keys } from "./keys.js";
import { returnedInstead, startReducer, type UserCode } from "./user-code.js";
import { type ValueSource, Values } from "./values.js";

export interface RecordSink {
  write(record: EncodedRecord): void;
}

export class Combiner {
  outputRecords = 0;
  readonly folding: Folding<unknown> | undefined;
  private readonly code: UserCode<Iterable<unknown>>;
  private readonly context: TaskContext;
  private readonly valueType: DataType<unknown>;
  private readonly record = new RecordBuffer();
  /** The key being combined, and where its records go. */
  private current: { key: EncodedRecord; sink: RecordSink } | undefined;

  constructor(
    private readonly attempt: Attempt,
    private readonly keys: Keys,
    code: NonNullable<JobDefinition["combiner"]>,
  ) {
    this.folding = foldingOf(code);
    this.code = startReducer("combiner", code);
    this.valueType = attempt.job.definition.value;
    attempt.combinerKey = () => this.currentKey();
    this.context = new TaskContext(attempt, {
      records: { write: (key, value) => this.collect(key, value) },
      file() {
        throw new HowdahError("BAD_COMBINER", "A combiner cannot use context.writeTo. Do that in the reducer.");
      },
    });
  }

  setup(): void {
    refusePromise(this.code.setup?.(this.context));
  }

  cleanup(): void {
    refusePromise(this.code.cleanup?.(this.context));
  }

  /** `key` must stay valid until this returns. `sink` must not call back into the combiner. */
  combine(key: EncodedRecord, source: ValueSource, sink: RecordSink): void {
    this.attempt.pulse.beat();
    this.current = { key, sink };
    if (this.folding) this.fold(this.folding, key, source, sink);
    else this.callCode(source);
    this.current = undefined;
  }

  private currentKey(): unknown {
    const key = this.current?.key;
    return key && this.keys.decode(key.memory, key.keyStart, key.valueStart);
  }

  private callCode(source: ValueSource): void {
    const recordsBefore = this.outputRecords;
    const outcome = this.code.run(this.currentKey(), new Values(source, this.valueType, this.attempt), this.context);
    refusePromise(outcome);
    // `test && write()` and `[].map(write)` return something too, when they drop a key on purpose.
    const isResult = outcome && (outcome as unknown[]).length !== 0;
    if (isResult && this.outputRecords === recordsBefore) throw returnedInstead("combiner", outcome);
  }

  emit(key: EncodedRecord, value: unknown, sink: RecordSink): void {
    this.record.beginWithKeyOf(key);
    this.emitValue(value, sink);
  }

  /** A partial result past the type's range is left in pieces: only the reducer knows whether the total fits. */
  private fold({ merge }: Folding<unknown>, key: EncodedRecord, source: ValueSource, sink: RecordSink): void {
    const type = this.valueType;
    const numeric = isNumeric(type) ? type : undefined;
    source.nextValue();
    let result = type.decode(source.value, true);
    while (source.nextValue()) {
      const value = type.decode(source.value, true);
      const merged = merge(result, value);
      const fits = !numeric || numeric.holds(merged as number);
      if (!fits) this.emit(key, result, sink);
      result = fits ? merged : value;
    }
    this.emit(key, result, sink);
  }

  private collect(written: unknown, value: unknown): void {
    const { record, current } = this;
    if (!current) throw new HowdahError("BAD_COMBINER", "A combiner can write only in `reduce`, where it has a key.");
    const { memory, keyStart, valueStart } = current.key;
    record.length = 0;
    this.keys.type.encode(written, record, true);
    record.valueStart = record.length;
    if (compareBytes(record.memory, 0, record.length, memory, keyStart, valueStart) !== 0) {
      throw new HowdahError(
        "BAD_COMBINER",
        `The combiner changed its key from ${preview(this.keys.decode(memory, keyStart, valueStart))} to ` +
          `${preview(written)}. A combiner must keep the key: change it in the mapper or the reducer.`,
      );
    }
    this.emitValue(value, current.sink);
  }

  private emitValue(value: unknown, sink: RecordSink): void {
    this.valueType.encode(value, this.record, true);
    this.outputRecords++;
    sink.write(this.record.endRecord());
  }
}

function refusePromise(outcome: unknown): void {
  if (!isPromise(outcome)) return;
  throw new HowdahError(
    "BAD_COMBINER",
    "The combiner returned a promise. It runs inside context.write: remove `async`.",
  );
}
