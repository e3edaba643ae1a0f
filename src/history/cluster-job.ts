// Stores a job that ran on a cluster in this machine's history, so that it is shown and advised like a local one.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import type { Configuration } from "../conf/configuration.js";
import { historyProperties } from "../conf/properties/history.js";
import { detailsLine } from "./details.js";
import { parseJhist } from "./jhist-reader.js";
import { type JobFolder, PRIVATE } from "./layout.js";
import type { Details } from "./model.js";
import { newEntry, warnOfUnwrittenHistory } from "./new-entry.js";
import { saveProfile } from "./profile-files.js";
import { saveSummary } from "./saved-summary.js";
import { HistoryStore } from "./store.js";

/** What a finished job left on the cluster. */
export interface ClusterJobFiles {
  /** As MRAppMaster wrote it. */
  readonly jhist: Buffer;
  /** Those of the plan, and each attempt's own failure and hot keys. */
  readonly details: readonly Details[];
  /** What attempts printed, by attempt ID. */
  readonly logs?: Readonly<Record<string, string>>;
  /** The text of each .cpuprofile, by attempt ID. */
  readonly profiles?: Readonly<Record<string, string>>;
}

/** Completes the entry that was kept while the job ran, if there is one. Never throws. */
export function storeClusterJob(conf: Configuration, jobId: string, files: ClusterJobFiles): void {
  let folder: JobFolder | undefined;
  try {
    if (conf.read(historyProperties.enabled)) folder = writeEntry(conf, jobId, files);
  } catch (error) {
    warnOfUnwrittenHistory(error);
  }
  for (const [attemptId, text] of Object.entries(files.profiles ?? {})) saveProfile(conf, folder, attemptId, text);
}

function writeEntry(conf: Configuration, jobId: string, { jhist, details, logs = {} }: ClusterJobFiles): JobFolder {
  const job = parseJhist(jhist, `The history of ${jobId}`);
  const folder = HistoryStore.of(conf).folderOf(jobId) ?? newEntry(conf, jobId, job.startTime);
  writeFileSync(folder.jhist, jhist, PRIVATE);
  writeFileSync(folder.details, details.map(detailsLine).join(""), PRIVATE);
  mkdirSync(folder.logs, { recursive: true, mode: 0o700 });
  for (const [attemptId, text] of Object.entries(logs)) writeFileSync(folder.log(basename(attemptId)), text, PRIVATE);
  saveSummary(folder, job);
  return folder;
}
