// The context that user code is given. Where its records go is up to a `Destination`.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import type { Context } from "../model/context.js";
import type { NamedOutput } from "../model/named-output.js";
import type { Attempt } from "./attempt.js";
import { checkOutputPath } from "./outputs.js";

export interface Collector {
  /** Checks and captures both arguments. */
  write(key: unknown, value: unknown): void;
}

export interface Destination {
  readonly records: Collector;
  /** The collector behind `writeTo`: a named output or else the job's own, at `path` or else its usual name. */
  file(output: NamedOutput | undefined, path: string | undefined): Collector;
}

export class TaskContext implements Context<unknown, unknown> {
  /** Set once the promise of the call that was given this context has settled. */
  settled = false;

  constructor(
    protected readonly attempt: Attempt,
    private readonly destination: Destination,
  ) {
    // User code may take the context apart: `mapper(offset, line, { write, counter })`.
    this.writeTo = this.writeTo.bind(this);
    this.counter = this.counter.bind(this);
    this.setStatus = this.setStatus.bind(this);
    this.progress = this.progress.bind(this);
    this.cacheFile = this.cacheFile.bind(this);
  }

  readonly write = (key: unknown, value: unknown): void => {
    if (this.settled || !this.attempt.calling) throw this.lateWrite();
    try {
      this.destination.records.write(key, value);
    } catch (error) {
      throw this.failed(error);
    }
  };

  writeTo(target: string | NamedOutput, key: unknown, value: unknown, path?: string): void {
    if (this.settled || !this.attempt.calling) throw this.lateWrite();
    try {
      const { destination } = this;
      // A path that comes from data may be missing, and must not pass for the task's own file.
      if (!target) checkOutputPath(target);
      const file = typeof target === "string" ? destination.file(undefined, target) : destination.file(target, path);
      file.write(key, value);
    } catch (error) {
      throw this.failed(error);
    }
  }

  counter(group: string, name: string): { increment(amount?: number): void } {
    const { counters, pulse } = this.attempt;
    pulse.beat();
    const existing = counters.find(group, name);
    if (existing) return existing;
    if (typeof group !== "string" || typeof name !== "string") {
      const given = `${preview(group)} and ${preview(name)}`;
      throw new HowdahError("WRONG_TYPE", `context.counter takes a group and a name as strings, but got ${given}.`);
    }
    const created = counters.counter(group, name);
    try {
      counters.checkLimit(this.conf.read(jobProperties.maxCounters));
    } catch (error) {
      throw this.attempt.fail(error);
    }
    return created;
  }

  get conf(): Configuration {
    return this.attempt.job.conf;
  }

  get attemptId(): string {
    return this.attempt.spec.attemptId;
  }

  get inputFile(): string {
    const file = this.attempt.inputFile;
    if (file !== undefined) return file;
    throw new HowdahError(
      "NO_INPUT_FILE",
      "Only a mapper has context.inputFile. Write it into the key or value there.",
    );
  }

  setStatus(status: string): void {
    this.attempt.pulse.beat();
    this.attempt.reporter.setStatus(String(status));
  }

  progress(): void {
    this.attempt.pulse.beat();
  }

  cacheFile(name: string): string {
    const { cache } = this.attempt.job;
    if (Object.hasOwn(cache, name)) return cache[name]!;
    throw new HowdahError(
      "NOT_IN_CACHE",
      `The cache has no file named ${preview(name)}; it has ${Object.keys(cache).join(", ") || "none"}. ` +
        "Add it with -files, -archives or job.addCacheFile.",
    );
  }

  get workFolder(): string {
    const folder = join(this.attempt.spec.scratchFolder, "work");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  /** What a write throws when its collector has thrown `error`. */
  protected failed(error: unknown): unknown {
    return this.attempt.fail(error);
  }

  private lateWrite(): unknown {
    return this.attempt.fail(
      new HowdahError(
        "LATE_WRITE",
        "context.write was called after its mapper or reducer had finished. " +
          "Make that function async, and await all that it starts.",
      ),
    );
  }
}
