// What history knows about a job. All of it is plain data that survives JSON. Times are milliseconds since 1970.
import type { Failure } from "../task/failure.js";
import type { HotKey } from "../task/work.js";

/** LOST: it never ended, and nothing is running it. UNREADABLE: only its file's name is known. */
export type HistoryState = "PREP" | "RUNNING" | "SUCCEEDED" | "FAILED" | "KILLED" | "LOST" | "UNREADABLE";
export type TaskState = Exclude<HistoryState, "PREP" | "UNREADABLE">;

/** By group, then by name. Java's counters can pass 2^53, and such a value is its digits, as text. */
export type RecordedCounters = Record<string, Record<string, number | string>>;

export interface PhaseSummary {
  tasks: number;
  completed: number;
  /** From 0 to 1. */
  progress: number;
}

/** One row of a list of jobs. */
export interface JobSummary {
  jobId: string;
  name: string;
  user: string;
  runner: "local" | "yarn";
  state: HistoryState;
  startTime: number;
  finishTime?: number;
  map: PhaseSummary;
  reduce: PhaseSummary;
  /** What the job is waiting for, what a task last gave to `setStatus`, or why the history cannot be read. */
  note?: string;
}

export interface JobReport extends JobSummary {
  /** Those of the tasks that have succeeded. */
  counters: RecordedCounters;
  failure?: Failure;
}

export interface JobHistory extends JobReport, JobDetails {
  queue: string;
  /** The maps and then the reduces, by number. A local task appears once it has started. */
  tasks: TaskHistory[];
  /** Set if the file is cut off or damaged. What came before that point is here. */
  damage?: string;
}

export interface TaskHistory extends TaskDetails {
  taskId: string;
  kind: "map" | "reduce";
  state: TaskState;
  startTime: number;
  finishTime?: number;
  attempts: AttemptHistory[];
}

/** A stretch of work in one place: a local worker ("worker 1") or a cluster's node. */
export interface Span {
  worker: string;
  startTime: number;
  finishTime?: number;
}

export interface AttemptHistory extends Span, AttemptDetails {
  attemptId: string;
  state: TaskState;
  counters: RecordedCounters;
}

// The details are what a .jhist has no place for. Only jobs that howdah ran have them.

export interface JobDetails {
  failure?: Failure;
  /** How many tasks could run at once, for a local job. */
  workers?: number;
  /** Of all threads, in milliseconds, for a local job. A cluster's tasks count NODE_CPU_MILLIS instead. */
  cpuTime?: number;
  /** "unfit": it has none, and its reducer takes groups of several keys, which a combiner cannot. */
  combiner?: "present" | "none" | "unfit";
}

export interface TaskDetails {
  /** What a map reads: the first of its files, and how many bytes in all. */
  input?: { path: string; bytes: number; isWholeFile: boolean };
}

export interface AttemptDetails {
  failure?: Failure;
  /** A reduce's largest groups, largest first. */
  hotKeys?: readonly HotKey[];
  /** Set if several workers shared the attempt. A timeline draws these instead of the attempt. */
  pieces?: readonly Span[];
}

/** Details of the job, task or attempt that `id` names. Later ones add to earlier ones. */
export type Details = { id: string } & JobDetails & TaskDetails & AttemptDetails;

export interface ConfigurationEntry {
  name: string;
  /** Expanded, or masked if it is a secret. */
  value: string;
  source: string;
}

export interface Advice {
  /** Stable across releases, such as "SKEWED_REDUCER". */
  code: string;
  /** What is wrong, in a few words. */
  finding: string;
  /** The figures that show it. */
  evidence: string;
  /** The property or code to change. */
  cure: string;
}

export interface StoredJob extends JobHistory {
  /** What files, options or code have set, by name. */
  configuration: ConfigurationEntry[];
  /** The IDs of the attempts that printed something. */
  logs: string[];
  /** The IDs of the attempts that were profiled. */
  profiles: string[];
  advice: Advice[];
}

/** In howdah's group: how long a container's Node ran, and computed. Hadoop's CPU_MILLISECONDS misses most of that. */
export const NODE_MILLIS = "NODE_MILLIS";
export const NODE_CPU_MILLIS = "NODE_CPU_MILLIS";

export function isOver(state: HistoryState): boolean {
  return state !== "PREP" && state !== "RUNNING";
}

/** The attempt whose output and counters count. */
export function successfulAttempt({ attempts }: TaskHistory): AttemptHistory | undefined {
  return attempts.findLast(({ state }) => state === "SUCCEEDED");
}

/** For sums and charts: zero if it is absent, and rounded past 2^53. */
export function counterValue(counters: RecordedCounters, group: string, name: string): number {
  return Number(counters[group]?.[name] ?? 0);
}
