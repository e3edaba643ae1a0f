// Reads the history folder: the jobs that howdah recorded there, and any .jhist files that were put at its top.
// It takes IDs, never paths, and follows no link out of the folder.
import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { preview } from "../base/display.js";
import { errorMessage, HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { advise } from "./advice/advise.js";
import { addDetails, parseDetails, settleUnfinished } from "./details.js";
import { Fields } from "./fields.js";
import { isLocalId } from "./jhist-ids.js";
import { parseJhist } from "./jhist-reader.js";
import { entriesOf, historyFolder, hoursIn, JOB_ID, JobFolder, jobsIn } from "./layout.js";
import { type ConfigurationEntry, isOver, type JobHistory, type JobSummary, type StoredJob } from "./model.js";
import { readSummary, summaryOf } from "./saved-summary.js";

export class HistoryStore {
  constructor(readonly folder: string) {}

  static of(conf: Configuration): HistoryStore {
    return new HistoryStore(historyFolder(conf));
  }

  /** Newest first. It reads one small file for each job. */
  list(): JobSummary[] {
    const recorded = hoursIn(this.folder)
      .flatMap((hour) => jobsIn(this.folder, hour))
      .flatMap((job) => readSummary(job) ?? (existsSync(job.jhist) ? this.summaryOfFile(job.jhist) : []));
    const loose = this.looseFiles().map((file) => this.summaryOfFile(file));
    return [...recorded, ...loose].sort((a, b) => b.startTime - a.startTime);
  }

  /** How a job stands, as cheaply as in a list; undefined if it is not here. */
  summary(jobId: string): JobSummary | undefined {
    const folder = this.folderOf(jobId);
    const file = folder?.jhist ?? this.looseFileOf(jobId);
    return (folder && readSummary(folder)) ?? (file === undefined ? undefined : this.summaryOfFile(file));
  }

  /** All that is known of a job, running or not. Throws NO_SUCH_JOB or BAD_HISTORY. */
  load(jobId: string): StoredJob {
    const folder = this.folderOf(jobId);
    if (!folder) {
      const file = this.looseFileOf(jobId);
      if (file === undefined) throw this.noSuchJob(jobId);
      return loadJhist(file);
    }
    // The summary is read first, because a job writes it last: if it says that the job is over, the rest is whole.
    const summary = readSummary(folder);
    const job = parseJhist(this.read(folder.jhist) ?? Buffer.alloc(0), folder.jhist);
    addDetails(job, parseDetails(String(this.read(folder.details) ?? "")));
    settle(job, summary);
    const configuration = parseConfiguration(String(this.read(folder.configuration)));
    const logs = this.attemptsIn(folder.logs, ".log");
    const profiles = this.attemptsIn(folder.profiles, ".cpuprofile");
    return { ...job, configuration, logs, profiles, advice: advise(job, configuration) };
  }

  /** What an attempt printed; undefined if nothing. */
  log(jobId: string, attemptId: string): string | undefined {
    return this.attemptFile(this.folderOf(jobId)?.logs, attemptId, ".log");
  }

  /** The text of an attempt's .cpuprofile; undefined if it was not profiled. */
  profile(jobId: string, attemptId: string): string | undefined {
    return this.attemptFile(this.folderOf(jobId)?.profiles, attemptId, ".cpuprofile");
  }

  /** Asks a running local job to end. Its summary says when it has. */
  requestKill(jobId: string): void {
    const folder = this.folderOf(jobId);
    if (!folder) throw this.noSuchJob(jobId);
    writeFileSync(folder.killRequest, "");
  }

  /** Undefined if howdah has not recorded the job here. */
  folderOf(jobId: string): JobFolder | undefined {
    if (!JOB_ID.test(jobId)) return undefined;
    return hoursIn(this.folder)
      .map((hour) => JobFolder.in(join(this.folder, hour), jobId))
      .findLast(({ path }) => existsSync(path) && this.holds(path));
  }

  noSuchJob(jobId: string): HowdahError {
    return new HowdahError(
      "NO_SUCH_JOB",
      `${preview(jobId)} is not in ${this.folder}. \`howdah job list\` says what is.`,
    );
  }

  private looseFiles(): string[] {
    return entriesOf(this.folder)
      .filter((entry) => entry.isFile() && entry.name.endsWith(".jhist"))
      .map(({ name }) => join(this.folder, name));
  }

  private looseFileOf(jobId: string): string | undefined {
    return this.looseFiles().find((file) => idOfFile(file) === jobId);
  }

  private summaryOfFile(file: string): JobSummary {
    const jobId = idOfFile(file);
    try {
      return { ...summaryOf(settle(parseJhist(this.read(file) ?? Buffer.alloc(0), file))), jobId };
    } catch (error) {
      const none = { tasks: 0, completed: 0, progress: 0 };
      const startTime = Math.floor(statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      const runner = isLocalId(jobId) ? "local" : "yarn";
      const note = errorMessage(error);
      return { jobId, name: "", user: "", runner, state: "UNREADABLE", startTime, map: none, reduce: none, note };
    }
  }

  private attemptsIn(folder: string, extension: string): string[] {
    if (!existsSync(folder) || !this.holds(folder)) return [];
    return entriesOf(folder)
      .filter((entry) => entry.isFile() && entry.name.endsWith(extension))
      .map(({ name }) => basename(name, extension))
      .sort();
  }

  private attemptFile(folder: string | undefined, attemptId: string, extension: string): string | undefined {
    if (folder === undefined || !/^attempt_\w{1,100}$/.test(attemptId)) return undefined;
    return this.read(join(folder, attemptId + extension))?.toString();
  }

  private read(path: string): Buffer | undefined {
    return existsSync(path) && this.holds(path) ? readFileSync(path) : undefined;
  }

  private holds(path: string): boolean {
    return realpathSync(path).startsWith(realpathSync(this.folder) + sep);
  }
}

/** A .jhist on its own, wherever it is. */
export function loadJhist(file: string): StoredJob {
  return { ...settle(parseJhist(readFileSync(file), file)), configuration: [], logs: [], profiles: [], advice: [] };
}

/** The summary knows more than the events: how far the running tasks are, and whether anything still runs them. */
function settle(job: JobHistory, summary?: JobSummary): JobHistory {
  if (job.state === "RUNNING") {
    Object.assign(job, summary ?? { state: "LOST" });
    if (!isOver(job.state)) job.damage = undefined;
    else if (summary?.state !== "LOST") job.damage ??= "The history file ends before the job does.";
  }
  if (isOver(job.state)) settleUnfinished(job);
  return job;
}

/** Hadoop starts a file's name with the job's ID. */
function idOfFile(file: string): string {
  return /^job_(?:local)?\d+_\d+/.exec(basename(file))?.[0] ?? basename(file);
}

/** A job can be shown without it. */
function parseConfiguration(text: string): ConfigurationEntry[] {
  try {
    return new Fields({ entries: JSON.parse(text) })
      .records("entries")
      .map((entry) => ({ name: entry.text("name"), value: entry.text("value"), source: entry.text("source") }));
  } catch {
    return [];
  }
}
