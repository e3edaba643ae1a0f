// Where history is kept: <history folder>/<hour of submission>/<job ID>/, which holds the files named here.
// The hours let the cleaner find old jobs without listing the others.
import { type Dirent, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { errorCode } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { historyProperties } from "../conf/properties/history.js";
import { isLocal, qualify } from "../fs/path.js";

export const JOB_ID = /^job_(?:local)?\d+_\d+$/;
/** For every file of a job's history. */
export const PRIVATE = { mode: 0o600 };
const HOUR = /^\d{4}-\d\d-\d\dT\d\d$/;

/** A cluster's site files name its history server's folder, which is no place for this machine's history. */
export function historyFolder(conf: Configuration): string {
  const configured = conf.read(historyProperties.folder);
  const folder = configured && qualify(configured, conf);
  if (folder && isLocal(folder)) return folder;
  return join(stateFolder(), "history");
}

export function stateFolder(): string {
  const state = process.env.XDG_STATE_HOME ?? "";
  return join(isAbsolute(state) ? state : join(homedir(), ".local", "state"), "howdah");
}

/** In UTC, so that the names sort by time. */
export function hourOf(time: number): string {
  return new Date(time).toISOString().slice(0, 13);
}

export class JobFolder {
  constructor(
    readonly path: string,
    readonly jobId: string,
  ) {}

  static in(hourFolder: string, jobId: string): JobFolder {
    return new JobFolder(`${hourFolder}/${jobId}`, jobId);
  }

  /** Hadoop's events. */
  get jhist(): string {
    return `${this.path}/${this.jobId}.jhist`;
  }

  /** What the events have no place for: one `Details` a line. */
  get details(): string {
    return `${this.path}/details.jsonl`;
  }

  /** A `SavedSummary`, which is all that a list of jobs reads. It also marks the folder as howdah's. */
  get summary(): string {
    return `${this.path}/summary.json`;
  }

  get summaryDraft(): string {
    return `${this.summary}.new`;
  }

  get configuration(): string {
    return `${this.path}/configuration.json`;
  }

  /** Holds `<attempt ID>.log`. */
  get logs(): string {
    return `${this.path}/logs`;
  }

  log(attemptId: string): string {
    return `${this.logs}/${attemptId}.log`;
  }

  /** Holds `<attempt ID>.cpuprofile`. */
  get profiles(): string {
    return `${this.path}/profiles`;
  }

  /** A running job ends itself when this file appears. */
  get killRequest(): string {
    return `${this.path}/kill`;
  }
}

/** Nothing if the folder is not there, as when the cleaner has just been by. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return [];
    throw error;
  }
}

function foldersIn(parent: string, pattern: RegExp): string[] {
  return entriesOf(parent)
    .filter((entry) => entry.isDirectory() && pattern.test(entry.name))
    .map(({ name }) => name);
}

/** Oldest first. */
export function hoursIn(history: string): string[] {
  return foldersIn(history, HOUR).sort();
}

export function jobsIn(history: string, hour: string): JobFolder[] {
  const folder = join(history, hour);
  return foldersIn(folder, JOB_ID).map((jobId) => JobFolder.in(folder, jobId));
}
