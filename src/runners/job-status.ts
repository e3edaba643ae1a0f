// How a job stands at one moment.
import { Counters } from "../model/counters.js";
import { type Failure, formatFailure } from "../task/failure.js";

export type JobState = "PREP" | "RUNNING" | "SUCCEEDED" | "FAILED" | "KILLED";

export interface PhaseStatus {
  readonly tasks: number;
  readonly completed: number;
  /** From 0 to 1. */
  readonly progress: number;
  /** How much the phase reads in all, if that is known. */
  readonly bytes?: number;
}

type Fields = Pick<JobStatus, "jobId" | "name" | "state" | "startTime" | "map" | "reduce">;

export class JobStatus {
  declare readonly jobId: string;
  declare readonly name: string;
  declare readonly state: JobState;
  /** Milliseconds since 1970, like `finishTime`. */
  declare readonly startTime: number;
  declare readonly map: PhaseStatus;
  declare readonly reduce: PhaseStatus;
  readonly finishTime: number | undefined;
  /** Those of the tasks that have succeeded. */
  readonly counters: Counters = new Counters();
  readonly failure: Failure | undefined;
  readonly trackingUrl: string | undefined;
  /** What the job is waiting for, or what a task last gave to `setStatus`. */
  readonly note: string | undefined;

  constructor(fields: Fields & Partial<Omit<JobStatus, "isComplete" | "toString">>) {
    Object.assign(this, fields);
  }

  get isComplete(): boolean {
    return this.state !== "PREP" && this.state !== "RUNNING";
  }

  toString(): string {
    const phase = ({ tasks, completed, progress }: PhaseStatus): string =>
      `${Math.floor(progress * 100)}% (${completed} of ${tasks} tasks)`;
    const rows = {
      Job: this.jobId,
      Name: this.name,
      State: this.state,
      Map: phase(this.map),
      Reduce: phase(this.reduce),
      Started: new Date(this.startTime).toISOString(),
      Finished: this.finishTime && new Date(this.finishTime).toISOString(),
      Tracking: this.trackingUrl,
      Note: this.note,
      Failure: this.failure && formatFailure(this.failure),
    };
    return Object.entries(rows)
      .flatMap(([label, text]) => (text ? `${`${label}:`.padEnd(10)}${text}` : []))
      .join("\n");
  }
}
