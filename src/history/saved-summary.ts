// The small file that says how a job stands. A running job replaces it as it goes.
import { constants, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { hasEnded, type ProcessIdentity, thisHost } from "../base/process-identity.js";
import { Fields } from "./fields.js";
import { type JobFolder, PRIVATE } from "./layout.js";
import { isOver, type JobSummary } from "./model.js";

/** A process on another host, such as a container that shares the folder, shows that it lives by updating the file. */
const MAX_SILENCE_MS = 600_000;

/** A link could lead out of the history folder. Node takes a number for `flag`, though its types do not say so. */
const NO_LINKS = { encoding: "utf8", flag: (constants.O_RDONLY | constants.O_NOFOLLOW) as unknown as string } as const;

const WHY_LOST = {
  local: "The process that ran it has died.",
  yarn: "The client that followed it has gone. The cluster may still be running it.",
};

interface SavedSummary extends JobSummary {
  /** The process that runs the job, until it ends. */
  owner?: ProcessIdentity;
}

/** The fields of a summary, out of anything that has more. */
export function summaryOf(job: JobSummary): JobSummary {
  const { jobId, name, user, runner, state, startTime, finishTime, map, reduce, note } = job;
  return { jobId, name, user, runner, state, startTime, finishTime, map, reduce, note };
}

export function saveSummary(folder: JobFolder, summary: JobSummary, owner?: ProcessIdentity): void {
  writeFileSync(folder.summaryDraft, JSON.stringify({ ...summaryOf(summary), owner } satisfies SavedSummary), PRIVATE);
  renameSync(folder.summaryDraft, folder.summary);
}

/** Undefined if the file is missing or damaged. A job that has outlived its process is LOST. */
export function readSummary(folder: JobFolder): JobSummary | undefined {
  try {
    const saved = readSaved(folder);
    if (isOver(saved.state) || (saved.owner && isAlive(saved.owner, folder))) return summaryOf(saved);
    // The process may have finished the job, and exited, since the first reading.
    const latest = summaryOf(readSaved(folder));
    return isOver(latest.state) ? latest : { ...latest, state: "LOST", note: WHY_LOST[latest.runner] };
  } catch {
    return undefined;
  }
}

function isAlive(owner: ProcessIdentity, folder: JobFolder): boolean {
  if (owner.host === thisHost()) return !hasEnded(owner);
  return Date.now() - statSync(folder.summary).mtimeMs < MAX_SILENCE_MS;
}

function readSaved(folder: JobFolder): SavedSummary {
  const saved: SavedSummary = JSON.parse(readFileSync(folder.summary, NO_LINKS));
  const fields = new Fields(saved);
  for (const name of ["name", "user", "runner", "state"]) fields.text(name);
  for (const name of ["startTime", "finishTime"]) if (name === "startTime" || fields.has(name)) fields.time(name);
  for (const phase of ["map", "reduce"]) fields.record(phase).number("progress");
  return { ...saved, jobId: folder.jobId };
}
