// The state that the parts of one running attempt share.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { BlockCompressor } from "../compression/index.js";
import { Counters } from "../model/counters.js";
import { type AttemptIdParts, parseAttemptId } from "../model/ids.js";
import type { RunStore } from "../shuffle/run.js";
import type { FailurePlace } from "./failure.js";
import type { Pulse } from "./pulse.js";
import type { TaskJob } from "./task-job.js";
import type { AttemptSpec } from "./work.js";

/** The attempt's side of whoever supervises it. */
export interface Reporter {
  readonly pulse: Pulse;
  setStatus(status: string): void;
}

export class Attempt {
  readonly id: AttemptIdParts;
  readonly counters = new Counters();
  readonly pulse: Pulse;
  /** True while a mapper or reducer is being called or awaited, and so may write. */
  calling = false;
  inputFile: string | undefined;
  /** Says which record or key user code is on. */
  place: () => FailurePlace = () => ({ file: this.inputFile });
  /** The key that a combiner is on. It runs inside some write, whose record is not to blame for what it does. */
  combinerKey: () => unknown = () => undefined;
  /** The first error that user code was not allowed to recover from. */
  fatal: { readonly error: unknown; readonly place: FailurePlace } | undefined;

  constructor(
    readonly job: TaskJob,
    readonly spec: AttemptSpec,
    readonly reporter: Reporter,
  ) {
    this.id = parseAttemptId(spec.attemptId);
    this.pulse = reporter.pulse;
  }

  /** Dooms the attempt and returns `error` to throw. A `catch` in user code must not turn a full disk into lost records. */
  fail(error: unknown): unknown {
    const key = this.combinerKey();
    this.fatal ??= { error, place: key === undefined ? this.place() : { file: this.inputFile, key } };
    this.calling = false;
    return this.fatal.error;
  }

  throwIfFailed(): void {
    if (this.fatal) throw this.fatal.error;
  }

  /** Runs user code, during which contexts accept writes. */
  async call(code: () => unknown): Promise<void> {
    this.throwIfFailed();
    this.calling = true;
    try {
      const outcome = code();
      if (isPromise(outcome)) await outcome;
    } finally {
      this.calling = false;
    }
    this.throwIfFailed();
  }

  runStore(compressor: BlockCompressor | undefined, onRead?: (bytes: number) => void): RunStore {
    const folder = this.spec.scratchFolder;
    let runs = 0;
    return {
      compressor,
      newPath: () => {
        if (runs === 0) mkdirSync(folder, { recursive: true, mode: 0o700 });
        return join(folder, `run-${runs++}`);
      },
      onBlock: (bytes) => {
        this.pulse.beat();
        onRead?.(bytes);
      },
    };
  }
}

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return value !== undefined && typeof (value as PromiseLike<unknown> | null)?.then === "function";
}
