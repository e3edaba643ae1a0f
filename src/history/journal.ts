// The files of a job that this process runs or follows. They are brought up to date twice a second, so that
// other processes can follow the job, and ask for its end. Nothing here throws.
import { appendFileSync, existsSync, statSync, writeFileSync } from "node:fs";
import { MB } from "../base/display.js";
import { thisProcess } from "../base/process-identity.js";
import type { Configuration } from "../conf/configuration.js";
import { historyProperties } from "../conf/properties/history.js";
import { logTail } from "../task/attempt-log.js";
import { detailsLine } from "./details.js";
import { jhistHeader } from "./jhist-writer.js";
import { type JobFolder, PRIVATE } from "./layout.js";
import { type Details, isOver, type JobSummary } from "./model.js";
import { newEntry, warnOfUnwrittenHistory } from "./new-entry.js";
import { saveSummary } from "./saved-summary.js";

const UPDATE_MS = 500;
/** A mapper that prints every record must not fill the user's home folder for a week. */
const MAX_LOG_BYTES = 64 * MB;

export interface LiveJob {
  summary(): JobSummary;
  kill(): void;
}

export class Journal {
  /** Undefined if history is switched off, or could not be started. */
  readonly folder: JobFolder | undefined;
  private readonly owner = thisProcess();
  private readonly timer: NodeJS.Timeout | undefined;
  private unwritten = { jhist: jhistHeader(), details: "" };
  /** After a failed write, later events would leave a gap in the file. */
  private isBroken = false;
  private logBytes = 0;

  constructor(
    conf: Configuration,
    private readonly job: LiveJob,
  ) {
    if (!conf.read(historyProperties.enabled)) return;
    const { jobId, startTime } = job.summary();
    this.folder = orWarn(() => newEntry(conf, jobId, startTime));
    if (this.folder) this.timer = setInterval(() => this.update(), UPDATE_MS).unref();
  }

  addEvent(line: string): void {
    if (this.folder) this.unwritten.jhist += line;
  }

  addDetails(details: Details): void {
    if (this.folder) this.unwritten.details += detailsLine(details);
  }

  /** Once the job's logs are large, only the end of a successful attempt's is kept. */
  limitLog(attemptId: string): void {
    const log = this.folder?.log(attemptId);
    if (log === undefined || !existsSync(log)) return;
    orWarn(() => {
      this.logBytes += statSync(log).size;
      if (this.logBytes <= MAX_LOG_BYTES) return;
      writeFileSync(log, `(The job's logs are full. Only the end of this one is kept.)\n${logTail(log)}`);
    });
  }

  /** Leaves the files as they are. */
  stop(): void {
    clearInterval(this.timer);
  }

  /** The last call is the one that finds the job over. */
  update(): void {
    const { folder, unwritten } = this;
    if (!folder) return;
    const summary = this.job.summary();
    this.unwritten = { jhist: "", details: "" };
    orWarn(() => {
      if (this.isBroken) return;
      this.isBroken = true;
      if (unwritten.details) appendFileSync(folder.details, unwritten.details, PRIVATE);
      if (unwritten.jhist) appendFileSync(folder.jhist, unwritten.jhist, PRIVATE);
      this.isBroken = false;
    });
    orWarn(() => saveSummary(folder, summary, isOver(summary.state) ? undefined : this.owner));
    if (isOver(summary.state)) this.stop();
    else if (existsSync(folder.killRequest)) this.job.kill();
  }
}

function orWarn<T>(write: () => T): T | undefined {
  try {
    return write();
  } catch (error) {
    warnOfUnwrittenHistory(error);
    return undefined;
  }
}
