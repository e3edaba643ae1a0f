// Stores a job that ran on a cluster in this machine's history, so that it is shown and advised like a local one.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Configuration } from "../conf/configuration.js";
import { historyProperties } from "../conf/properties/history.js";
import { detailsText } from "./details.js";
import { parseJhist } from "./jhist-reader.js";
import type { Details } from "./model.js";
import { newEntry, warnOfUnwrittenHistory } from "./new-entry.js";
import { saveSummary } from "./saved-summary.js";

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

/** Never throws. */
export function storeClusterJob(conf: Configuration, jobId: string, files: ClusterJobFiles): void {
  if (!conf.read(historyProperties.enabled)) return;
  try {
    const job = parseJhist(files.jhist, `The history of ${jobId}`);
    const folder = newEntry(conf, jobId, job.startTime);
    writeFileSync(folder.jhist, files.jhist);
    writeFileSync(folder.details, detailsText(files.details));
    writeEach(folder.logs, files.logs ?? {}, ".log");
    writeEach(folder.profiles, files.profiles ?? {}, ".cpuprofile");
    saveSummary(folder, job);
  } catch (error) {
    warnOfUnwrittenHistory(error);
  }
}

function writeEach(folder: string, texts: Readonly<Record<string, string>>, extension: string): void {
  for (const [attemptId, text] of Object.entries(texts)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, basename(attemptId) + extension), text);
  }
}
