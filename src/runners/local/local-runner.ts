// Runs jobs on this machine's worker threads.
import { resolve } from "node:path";
import { threadId } from "node:worker_threads";
import type { Configuration } from "../../conf/configuration.js";
import { jobProperties } from "../../conf/properties/job.js";
import { temporaryRoot } from "../../fs/scratch.js";
import { formatJobId } from "../../model/ids.js";
import type { Runner } from "../runner.js";
import { LocalJob } from "./local-job.js";

let identifier: string | undefined;
let jobNumber = 0;

/** The time and the process, so that concurrent drivers differ, in few enough digits for a Java long. */
function newIdentifier(): string {
  return `local${Date.now()}${String((process.pid + threadId * 1009) % 100_000).padStart(5, "0")}`;
}

export function localRunner(conf: Configuration): Runner {
  return {
    tasksRunHere: true,
    stagingRoot: () => resolve(conf.read(jobProperties.localStagingRoot) ?? temporaryRoot("staging")),
    async newJobId() {
      identifier ??= newIdentifier();
      return formatJobId({ identifier, jobNumber: ++jobNumber });
    },
    // Tasks are threads of this process: they have its credentials, and get their splits by message.
    obtainAccess: async () => {},
    writeSplits: async () => {},
    jobProperties: async (plan) => plan.conf.snapshot(),
    submit: async (plan) => new LocalJob(plan),
  };
}
