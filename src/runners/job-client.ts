// What `howdah job` asks about jobs that some other process submitted. Each runner has one.
import type { JobReport, JobSummary } from "../history/model.js";

export interface AttemptLog {
  /** An attempt's ID, or another name for what printed it, such as a container's. */
  readonly source: string;
  readonly text: string;
}

/** A job that it does not know is a NO_SUCH_JOB error. */
export interface JobClient {
  /** The user's jobs. */
  list(): Promise<JobSummary[]>;
  report(jobId: string): Promise<JobReport>;
  /** Of one attempt, or of all. Empty logs are left out. */
  logs(jobId: string, attemptId?: string): AsyncIterable<AttemptLog>;
  /** Resolves once the job has ended, at once if it already has. */
  kill(jobId: string): Promise<void>;
}
