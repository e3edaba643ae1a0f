// Hadoop's IDs. Each extends the one before, and howdah passes them around as text:
//   application_1410450250506_0003, job_…_0003, task_…_0003_m_000007, attempt_…_0003_m_000007_0
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";

const LETTERS = { MAP: "m", REDUCE: "r", JOB_SETUP: "s", JOB_CLEANUP: "c", TASK_CLEANUP: "t" } as const;
export type TaskType = keyof typeof LETTERS;
const TASK_TYPES = Object.keys(LETTERS) as TaskType[];

export interface JobIdParts {
  /** When the ResourceManager started, or "local" and a number. */
  readonly identifier: string;
  readonly jobNumber: number;
}

export interface TaskIdParts extends JobIdParts {
  readonly taskType: TaskType;
  readonly taskNumber: number;
}

export interface AttemptIdParts extends TaskIdParts {
  readonly attemptNumber: number;
}

function padded(number: number, digits: number): string {
  return (number < 0 ? "-" : "") + String(Math.abs(number)).padStart(digits, "0");
}

const jobSuffix = (id: JobIdParts): string => `${id.identifier}_${padded(id.jobNumber, 4)}`;
const taskSuffix = (id: TaskIdParts): string => `${jobSuffix(id)}_${LETTERS[id.taskType]}_${padded(id.taskNumber, 6)}`;

export const formatApplicationId = (id: JobIdParts): string => `application_${jobSuffix(id)}`;
export const formatJobId = (id: JobIdParts): string => `job_${jobSuffix(id)}`;
export const formatTaskId = (id: TaskIdParts): string => `task_${taskSuffix(id)}`;
export const formatAttemptId = (id: AttemptIdParts): string => `attempt_${taskSuffix(id)}_${id.attemptNumber}`;

/** The end of an output file's name: "r-00003". */
export function partSuffix(id: TaskIdParts): string {
  return `${LETTERS[id.taskType]}-${padded(id.taskNumber, 5)}`;
}

/** Fields that `pattern` lacks come out as zero. */
function parse(text: string, pattern: RegExp, example: string): AttemptIdParts {
  const [, identifier, job, letter = "m", task = 0, attempt = 0] = pattern.exec(text) ?? [];
  const [jobNumber, taskNumber, attemptNumber] = [Number(job), Number(task), Number(attempt)];
  if (identifier === undefined || [jobNumber, taskNumber, attemptNumber].some((number) => number !== (number | 0))) {
    throw new HowdahError("BAD_ID", `${preview(text)} is not an ID of the form ${example}.`);
  }
  const taskType = TASK_TYPES.find((type) => LETTERS[type] === letter)!;
  return { identifier, jobNumber, taskType, taskNumber, attemptNumber };
}

export function parseApplicationId(text: string): JobIdParts {
  return parse(text, /^application_(\d+)_(\d+)$/, "application_1410450250506_0003");
}

export function parseJobId(text: string): JobIdParts {
  return parse(text, /^job_([^_]*)_(-?\d+)_*$/, "job_1410450250506_0003");
}

export function parseTaskId(text: string): TaskIdParts {
  return parse(text, /^task_([^_]*)_(\d+)_([mrsct])_(\d+)$/, "task_1410450250506_0003_m_000007");
}

export function parseAttemptId(text: string): AttemptIdParts {
  return parse(text, /^attempt_([^_]*)_(\d+)_([mrsct])_(\d+)_(\d+)$/, "attempt_1410450250506_0003_m_000007_0");
}

/** Hadoop's order of two IDs of one kind. */
export function compareIds(a: JobIdParts & Partial<AttemptIdParts>, b: JobIdParts & Partial<AttemptIdParts>): number {
  if (a.identifier !== b.identifier) return a.identifier < b.identifier ? -1 : 1;
  return (
    a.jobNumber - b.jobNumber ||
    TASK_TYPES.indexOf(a.taskType ?? "MAP") - TASK_TYPES.indexOf(b.taskType ?? "MAP") ||
    (a.taskNumber ?? 0) - (b.taskNumber ?? 0) ||
    (a.attemptNumber ?? 0) - (b.attemptNumber ?? 0)
  );
}
