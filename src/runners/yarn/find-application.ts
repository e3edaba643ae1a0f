// How a job's application stands. A ResourceManager remembers its last thousand, and the history server a week of them.
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { MapReduceApi } from "./mapreduce-api.js";
import { type Application, applicationIdOf, type ResourceManager } from "./resource-manager.js";

export async function findApplication(
  jobId: string,
  manager: ResourceManager,
  conf: Configuration,
): Promise<Application> {
  const id = applicationIdOf(jobId);
  const application = await manager.application(id);
  if (application) return application;
  const job = await MapReduceApi.ofHistoryServer(jobId, conf).job();
  if (!job) {
    throw new HowdahError(
      "NO_SUCH_JOB",
      `The cluster knows no job ${jobId}, or has forgotten it in a restart. \`howdah job list\` shows those it knows.`,
    );
  }
  const { name, user, diagnostics, startTime: startedTime, finishTime: finishedTime } = job;
  const finalStatus = job.state === "SUCCEEDED" || job.state === "KILLED" ? job.state : "FAILED";
  return { id, name, user, state: "FINISHED", finalStatus, diagnostics, startedTime, finishedTime };
}
