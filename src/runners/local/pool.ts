// Shares a fixed number of executors among attempts, first come first served. A failed attempt's is discarded.
import type { Outcome } from "../../task/run-attempt.js";
import type { Executor } from "../threads/executor.js";
import type { Assignment } from "../threads/messages.js";

export interface Watcher {
  /** `progress` reads from 0 to 1 until the attempt ends. */
  started(worker: number, progress: () => number): void;
  status(status: string): void;
}

export class Pool {
  private readonly executors: (Executor | undefined)[] = [];
  /** Numbers of the free workers. The last one freed is used first, because it is warm. */
  private readonly free: number[];
  private readonly waiting: ((worker: number) => void)[] = [];

  constructor(
    readonly size: number,
    private readonly newExecutor: () => Executor,
  ) {
    this.free = Array.from({ length: size }, (_, i) => size - 1 - i);
  }

  /** Rejects only if `signal` aborts, and then only once the attempt has stopped. */
  async run(assignment: Assignment, watcher: Watcher, signal: AbortSignal): Promise<Outcome> {
    const worker = this.free.pop() ?? (await new Promise<number>((resolve) => this.waiting.push(resolve)));
    const discard = (): Promise<void> => this.discard(worker);
    try {
      signal.throwIfAborted();
      signal.addEventListener("abort", discard);
      this.executors[worker] ??= this.newExecutor();
      const executor = this.executors[worker];
      executor.pulse.reset();
      watcher.started(worker, () => executor.pulse.fraction);
      const outcome = await executor.run(assignment, watcher.status);
      if ("failure" in outcome) await discard();
      signal.throwIfAborted();
      return outcome;
    } finally {
      signal.removeEventListener("abort", discard);
      const next = this.waiting.shift();
      if (next) next(worker);
      else this.free.push(worker);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.executors.map((_, worker) => this.discard(worker)));
  }

  private async discard(worker: number): Promise<void> {
    const executor = this.executors[worker];
    this.executors[worker] = undefined;
    await executor?.stop();
  }
}
