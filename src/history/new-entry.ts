// Starts a job's entry in the history folder, for either runner.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../base/errors.js";
import { warn } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { historyProperties } from "../conf/properties/history.js";
import { maskSecrets } from "../conf/secrets.js";
import { cleanHistory } from "./cleaner.js";
import { historyFolder, hourOf, JobFolder, PRIVATE } from "./layout.js";
import type { ConfigurationEntry } from "./model.js";

/** Makes the job's folder, which only this user can enter, and saves its configuration there. */
export function newEntry(conf: Configuration, jobId: string, startTime: number): JobFolder {
  const history = historyFolder(conf);
  const hour = join(history, hourOf(startTime));
  const folder = JobFolder.in(hour, jobId);
  mkdirSync(hour, { recursive: true, mode: 0o700 });
  mkdirSync(folder.path, { mode: 0o700 });
  writeFileSync(folder.configuration, JSON.stringify(configurationEntries(conf)), PRIVATE);
  try {
    cleanHistory(history, conf.read(historyProperties.maxAge));
  } catch (error) {
    warn(`Old job history could not be removed: ${errorMessage(error)}`);
  }
  return folder;
}

function configurationEntries(conf: Configuration): ConfigurationEntry[] {
  return Object.entries(maskSecrets(conf))
    .map(([name, value]) => ({ name, value, source: conf.getPropertySource(name) ?? "the submitter" }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** History is never worth a job, so a failure to write it is only a warning. */
export function warnOfUnwrittenHistory(error: unknown): void {
  warn(
    `The job's history could not be written: ${errorMessage(error)}. ` +
      `Point ${historyProperties.folder.name} at a folder that you can write to.`,
  );
}
