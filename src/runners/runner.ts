// Where a job runs. JobSubmitter calls these in the order in which they stand here.
import type { JobStatus } from "./job-status.js";
import type { JobPlan, PlannedMap } from "./plan.js";

export interface Runner {
  /** True if tasks see this machine's files. Otherwise the bundle and local folders are staged as archives. */
  readonly tasksRunHere?: boolean;
  /** Jobs are staged in `<root>/<user>/.staging/<job id>`. Qualified. */
  stagingRoot(): string;
  newJobId(): Promise<string>;
  /** Makes sure that tasks will be able to reach these qualified paths, and gets any tokens that they need. */
  obtainAccess(paths: readonly string[]): Promise<void>;
  /** Stores the splits in the form in which the runner's tasks get them. */
  writeSplits(stagingFolder: string, maps: readonly PlannedMap[]): Promise<void>;
  /** What job.xml holds. */
  jobProperties(plan: JobPlan): Promise<Record<string, string>>;
  submit(plan: JobPlan): Promise<RunningJob>;
}

export interface RunningJob {
  /** The latest that is known. */
  status(): JobStatus;
  /** Resolves once the job has ended in any way and has been cleaned up after. */
  wait(): Promise<JobStatus>;
  /** Resolves once the job has ended. */
  kill(): Promise<void>;
}
