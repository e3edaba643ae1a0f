// Removes the history of jobs that ended longer ago than the limit, and nothing that howdah did not write.
import { rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../base/errors.js";
import { entriesOf, hourOf, hoursIn, type JobFolder, jobsIn } from "./layout.js";
import { isOver } from "./model.js";
import { readSummary } from "./saved-summary.js";

/** So that the first job after a holiday does not pay for a whole week's. Each job adds only one. */
const MAX_REMOVED = 50;

/** Looks only into the hours that lie wholly before the limit, so it usually lists one small folder. */
export function cleanHistory(history: string, maxAge: number): void {
  const oldest = Math.max(0, Date.now() - maxAge);
  let removed = 0;
  for (const hour of hoursIn(history).filter((name) => name < hourOf(oldest))) {
    for (const job of jobsIn(history, hour)) {
      const summary = readSummary(job);
      if (!summary || !isOver(summary.state) || (summary.finishTime ?? summary.startTime) >= oldest) continue;
      removeJob(job);
      if (++removed === MAX_REMOVED) return;
    }
    removeIfEmpty(join(history, hour));
  }
}

function removeJob(job: JobFolder): void {
  for (const folder of [job.logs, job.profiles]) {
    const files = entriesOf(folder).filter(({ name }) => /^attempt_\w+\.(log|cpuprofile)$/.test(name));
    for (const { name } of files) rmSync(join(folder, name), { force: true });
    removeIfEmpty(folder);
  }
  const files = [job.jhist, job.details, job.configuration, job.killRequest, job.summaryDraft, job.summary];
  for (const file of files) rmSync(file, { force: true });
  removeIfEmpty(job.path);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!["ENOENT", "ENOTEMPTY", "ENOTDIR"].includes(errorCode(error)!)) throw error;
  }
}
