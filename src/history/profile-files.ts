// Where an attempt's profile goes on the client: to the working folder, as in Hadoop, and into the job's history.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { errorMessage } from "../base/errors.js";
import { warn } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { historyProperties } from "../conf/properties/history.js";
import type { JobFolder } from "./layout.js";

/** Never throws. */
export function saveProfile(conf: Configuration, job: JobFolder | undefined, attemptId: string, text: string): void {
  for (const folder of [conf.read(historyProperties.profileFolder), ...(job ? [job.profiles] : [])]) {
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(resolve(folder, `${basename(attemptId)}.cpuprofile`), text);
    } catch (error) {
      warn(`The profile of ${attemptId} could not be saved in ${folder}: ${errorMessage(error)}`);
    }
  }
}
