// What the Node process in a task's container does: it meets the JVM, runs the attempt, and reports on it.
import { appendFileSync, readFileSync } from "node:fs";
import { Configuration } from "../../../conf/configuration.js";
import { yarnProperties } from "../../../conf/properties/yarn.js";
import { fileSystemFor } from "../../../fs/index.js";
import { formatAttemptId, parseAttemptId } from "../../../model/ids.js";
import { logTail } from "../../../task/attempt-log.js";
import { describeFailure, formatFailure, isWorthRetrying, TaskFailed } from "../../../task/failure.js";
import { AttemptReports } from "../attempt-reports.js";
import { CONTAINER, type TaskManifest } from "../layout.js";
import { ContainerAttempt } from "./container-attempt.js";
import { Pipes } from "./pipes.js";

/** Returns the process's exit status. The JVM fails the attempt if the socket closes before it has heard "done". */
export async function runContainer(): Promise<number> {
  const pipes = await Pipes.open(() => process.exit(1));
  const hadoopConf = await pipes.readConf();
  const manifest: TaskManifest = JSON.parse(readFileSync(CONTAINER.manifest, "utf8"));
  // Without Kerberos a container runs as the NodeManager's user, but must act as the job's.
  process.env.HADOOP_USER_NAME = manifest.user;
  const conf = Configuration.fromSnapshot(manifest.conf);
  const reports = new AttemptReports(await fileSystemFor(manifest.stagingFolder, conf), manifest.stagingFolder);
  const id = hadoopConf.get("mapreduce.task.attempt.id")!;
  const attempt = new ContainerAttempt(id, hadoopConf.get("mapreduce.task.output.dir")!, pipes, manifest, conf);
  try {
    await repeatLastingFailure(id, reports);
    const { hotKeys } = await attempt.run();
    const { profile } = attempt;
    // Only a client that waits for the job would read such a report, and remove it.
    const isWanted = (hotKeys.length > 0 || profile) && !conf.read(yarnProperties.detached);
    if (isWanted) await reports.write({ id, hotKeys, profile });
    await attempt.finish();
    return 0;
  } catch (error) {
    const failure = error instanceof TaskFailed ? error.failure : { ...describeFailure(error), attemptId: id };
    const log = logTail(attempt.logFile);
    appendFileSync(attempt.logFile, `error: ${formatFailure(failure)}\n`);
    await reports.write({ id, failure: { log, ...failure }, profile: attempt.profile });
    return 1;
  }
}

/** The master tries every task several times. There is no need to read up to the same bad record each time. */
async function repeatLastingFailure(attemptId: string, reports: AttemptReports): Promise<void> {
  const id = parseAttemptId(attemptId);
  if (id.attemptNumber === 0) return;
  const { failure } = (await reports.read(formatAttemptId({ ...id, attemptNumber: id.attemptNumber - 1 }))) ?? {};
  if (failure && !isWorthRetrying(failure)) throw new TaskFailed(failure);
}
