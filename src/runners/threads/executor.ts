// One place where attempts run: a worker thread that is watched from outside, or this thread for a debugger.
import type { Worker } from "node:worker_threads";
import { formatDuration } from "../../base/display.js";
import { errorCode, HowdahError } from "../../base/errors.js";
import { printMessage } from "../../base/log.js";
import { jobProperties } from "../../conf/properties/job.js";
import { divertStdout } from "../../task/attempt-log.js";
import { describeFailure } from "../../task/failure.js";
import { Pulse } from "../../task/pulse.js";
import { type Outcome, runAttempt } from "../../task/run-attempt.js";
import type { TaskJob, TaskJobSpec } from "../../task/task-job.js";
import type { AttemptSpec } from "../../task/work.js";
import type { Assignment, Reply, Request } from "./messages.js";
import { startThread } from "./start.js";

export interface Executor {
  readonly pulse: Pulse;
  /** Never rejects. After a failure, `stop` is all that is left to call. */
  run(assignment: Assignment, onStatus: (status: string) => void): Promise<Outcome>;
  /** Ends any attempt, with a failure. */
  stop(): Promise<void>;
}

export function inlineExecutor(job: TaskJob): Executor {
  const pulse = new Pulse();
  let abandon = (): void => {};
  return {
    pulse,
    run({ spec }, setStatus) {
      const restoreStdout = divertStdout();
      return new Promise<Outcome>((end) => {
        abandon = () => end(killed());
        runAttempt(job, spec, { pulse, setStatus }).then(end);
      }).finally(restoreStdout);
    },
    // Code on this thread cannot be ended, only no longer waited for.
    stop: async () => abandon(),
  };
}

/** Importing the job comes before the first sign of life, and may take longer than a short timeout. */
const MIN_START_MS = 60_000;

export interface ThreadLimits {
  readonly timeout: number;
  /** Undefined leaves Node's own limit. */
  readonly heapMegabytes: number | undefined;
  /** The name of the property that raises it. */
  readonly heapProperty: string;
}

export class ThreadExecutor implements Executor {
  readonly pulse = new Pulse();
  private readonly thread: Worker;
  private readonly timeout: number;
  private current: { onStatus(status: string): void; end(outcome: Outcome): void; spec: AttemptSpec } | undefined;

  /** `onStray` gets an error that the thread raises between attempts, such as a write that comes too late. */
  constructor(
    spec: TaskJobSpec,
    { timeout, heapMegabytes, heapProperty }: ThreadLimits,
    private readonly onStray: (error: unknown) => void,
  ) {
    this.timeout = timeout;
    this.thread = startThread(heapMegabytes)
      .on("message", (reply: Reply) => this.receive(reply))
      .on("error", (error) =>
        this.died(errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY" ? outOfHeap(heapProperty) : error),
      )
      .on("exit", (code) => this.died(new HowdahError("WORKER_LOST", `A worker thread ended with code ${code}.`)));
    this.send({ kind: "job", job: spec, pulse: this.pulse.shared });
  }

  async run(assignment: Assignment, onStatus: (status: string) => void): Promise<Outcome> {
    const watchdog = this.watch();
    this.send({ kind: "attempt", ...assignment });
    const outcome = await new Promise<Outcome>((end) => {
      this.current = { onStatus, end, spec: assignment.spec };
    });
    this.current = undefined;
    clearInterval(watchdog);
    return outcome;
  }

  async stop(): Promise<void> {
    this.thread.removeAllListeners("exit");
    const ended = this.current;
    await this.thread.terminate();
    ended?.end(killed());
  }

  private send(request: Request): void {
    this.thread.postMessage(request);
  }

  private receive(reply: Reply): void {
    if (reply.kind === "outcome") this.current?.end(reply.outcome);
    else if (reply.kind === "status") this.current?.onStatus(reply.status);
    else if (reply.kind === "printed") printMessage(reply.text);
  }

  /** Counts checks rather than reading the clock, so that a laptop's sleep is no timeout. */
  private watch(): NodeJS.Timeout | undefined {
    const { timeout, pulse } = this;
    if (timeout === 0) return undefined;
    const interval = Math.min(timeout / 4, 1000);
    let beats = 0;
    let silence = 0;
    return setInterval(() => {
      silence = pulse.beats === beats ? silence + interval : 0;
      beats = pulse.beats;
      if (silence >= (beats === 0 ? Math.max(timeout, MIN_START_MS) : timeout)) this.died(timedOut(timeout));
    }, interval);
  }

  /** The thread can no longer speak for itself, but its pulse still says which record it was on. */
  private died(error: unknown): void {
    if (!this.current) {
      this.onStray(error);
      return;
    }
    const { work, attemptId } = this.current.spec;
    const { split, offset } = this.pulse.place;
    const file = work.kind === "map" ? work.splits[split]?.path : undefined;
    const failure = describeFailure(error, { file, offset: offset < 0 ? undefined : offset });
    this.current.end({ failure: { ...failure, attemptId } });
  }
}

function killed(): Outcome {
  return { failure: describeFailure(new HowdahError("KILLED", "The attempt was killed.")) };
}

function outOfHeap(property: string): HowdahError {
  return new HowdahError(
    "OUT_OF_HEAP",
    "The task ran out of JavaScript heap. Keep less in memory (loop over `values` rather than copying them), " +
      `or raise ${property}.`,
  );
}

function timedOut(timeout: number): HowdahError {
  return new HowdahError(
    "TASK_TIMEOUT",
    `The task made no progress for ${formatDuration(timeout)}. Look for an endless loop or a promise that never ` +
      `settles. If the work is just slow, call context.progress() during it, or raise ${jobProperties.timeout.name}.`,
  );
}
