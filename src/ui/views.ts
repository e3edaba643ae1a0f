// What the server sends and the pages draw.
import type { AttemptHistory, JobSummary, StoredJob, TaskHistory } from "../history/model.js";
import type { ProfileSummary, TimeKind } from "../history/profile-summary.js";

export interface JobList {
  folder: string;
  jobs: JobSummary[];
}

export interface JobView extends Omit<StoredJob, "tasks"> {
  /** In the order of their tasks. */
  attempts: AttemptRow[];
}

/** What a chart or a table needs of an attempt. Its counters would make a large job's page several times larger. */
export interface AttemptRow extends Omit<AttemptHistory, "counters"> {
  kind: TaskHistory["kind"];
  /** What it read: a map its input, a reduce its share of the maps' output. Known once it has succeeded. */
  records?: number;
  bytes?: number;
}

export interface AttemptView extends AttemptHistory, Pick<TaskHistory, "kind" | "input"> {}

export interface LogView {
  text: string;
  /** Whether `text` is only the end of the log. */
  isCut: boolean;
}

export interface ProfileView extends ProfileSummary {
  flame: Frame;
  /** The attempts whose profiles are damaged, and left out. */
  unreadable: string[];
}

/** A function, as reached through one chain of callers. */
export interface Frame {
  name: string;
  /** "file:line", for the job's own code. */
  place: string;
  kind: TimeKind;
  /** In milliseconds, with that of its children. */
  time: number;
  /** Longest first. */
  children: Frame[];
}
