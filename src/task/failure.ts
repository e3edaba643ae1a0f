// Why an attempt failed, as plain data that can cross threads and machines, and as text for a person.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { preview } from "../base/display.js";
import { errorCode, HowdahError } from "../base/errors.js";
import { explainDiskError } from "../fs/disk.js";

export interface FailurePlace {
  readonly file?: string;
  readonly offset?: number;
  readonly record?: unknown;
  readonly key?: unknown;
  readonly note?: string;
}

export interface Failure {
  /** A HowdahError's code, or "USER_ERROR". */
  readonly code: string;
  readonly message: string;
  /** The stack without howdah's and Node's own frames, such as "at mapper (/jobs/count.ts:9:11)". */
  readonly frames: readonly string[];
  readonly file?: string;
  readonly offset?: number;
  readonly record?: string;
  readonly key?: string;
  readonly note?: string;
  readonly attemptId?: string;
  /** The end of what the attempt printed. */
  readonly log?: string;
}

/** Carries a Failure up a runner's stack. */
export class TaskFailed extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** Another attempt would meet the same record or the same mistake. */
const LASTING = new Set([
  "BAD_COMBINER",
  "BAD_COMPARATOR",
  "BAD_JOB",
  "BAD_OUTPUT_PATH",
  "BAD_PARTITION",
  "BAD_RECORD",
  "COMMAND_NOT_FOUND",
  "INVALID_TEXT",
  "JOIN_SIDE_TOO_LARGE",
  "NOT_A_FILE",
  "NOT_IN_CACHE",
  "OUT_OF_RANGE",
  "RECORD_TOO_LARGE",
  "TOO_MANY_COUNTERS",
  "VALUES_REUSED",
  "WRONG_TYPE",
]);

export function isWorthRetrying(failure: Failure): boolean {
  return !LASTING.has(failure.code);
}

function userFrames(error: Error): string[] {
  const ownFolders = [dirname(import.meta.url), dirname(fileURLToPath(import.meta.url))];
  const isForeign = (frame: string): boolean => /[( ]node:|<anonymous>\)$|\(index \d+\)$/.test(frame);
  const frames = (error.stack ?? "").match(/(?<=^ {4})at .*$/gm) ?? [];
  // A runaway recursion repeats its frames.
  return [...new Set(frames)].filter(
    (frame) => !isForeign(frame) && !ownFolders.some((folder) => frame.includes(folder)),
  );
}

function headline(error: unknown, depth = 0): string {
  if (error instanceof HowdahError) return error.message;
  if (!(error instanceof Error)) return `The job threw ${preview(error)}`;
  // A refused connection is an AggregateError with no message of its own.
  const inner: unknown = error.cause ?? (error instanceof AggregateError ? error.errors[0] : undefined);
  const cause = inner !== undefined && depth < 3 ? `\n  caused by ${headline(inner, depth + 1)}` : "";
  return `${error.name}: ${error.message}${cause}`;
}

export function describeFailure(error: unknown, { record, key, ...place }: FailurePlace = {}): Failure {
  const explained = explainDiskError(error);
  return {
    code: explained instanceof HowdahError ? errorCode(explained)! : "USER_ERROR",
    message: headline(explained),
    frames: error instanceof Error ? userFrames(error) : [],
    ...place,
    record: record === undefined ? undefined : preview(record),
    key: key === undefined ? undefined : preview(key),
  };
}

/** The line of source that `frame` points at, if this machine has the file. */
function sourceLine(frame: string): string[] {
  const [, path, line] = /^at (?:async )?(?:[^/]*? \()?(.+):(\d+):\d+\)?$/.exec(frame) ?? [];
  try {
    const text = readFileSync(path!, "utf8").split("\n")[Number(line) - 1]!;
    return [`      ${line} | ${text.trim().slice(0, 160)}`];
  } catch {
    return [];
  }
}

/** The user's own error and line first, then the input, then the attempt. */
export function formatFailure({ message, frames, file, offset, record, key, note, attemptId, log }: Failure): string {
  const facts = {
    input: file && (offset === undefined ? file : `${file}, at offset ${offset}`),
    record,
    key,
    attempt: attemptId,
  };
  return [
    message,
    ...frames.flatMap((frame, i) => [`    ${frame}`, ...(i === 0 ? sourceLine(frame) : [])]),
    ...Object.entries(facts).flatMap(([name, fact]) => (fact ? `  ${`${name}:`.padEnd(9)}${fact}` : [])),
    ...(note ? [note] : []),
    ...(log ? ["  The attempt printed:", log.trimEnd().replace(/^/gm, "    ")] : []),
  ].join("\n");
}
