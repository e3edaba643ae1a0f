// `howdah job` for a cluster: jobs that any process submitted, as the ResourceManager and the history server know them.
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import type { Configuration } from "../../conf/configuration.js";
import { baseName, joinPath } from "../../fs/path.js";
import { type WebHdfs, webHdfsFor } from "../../fs/webhdfs/webhdfs.js";
import type { JobReport, JobSummary } from "../../history/model.js";
import { formatTaskId, parseAttemptId } from "../../model/ids.js";
import type { AttemptLog, JobClient } from "../job-client.js";
import { stagingRootOf } from "./addresses.js";
import { containerLog } from "./container-log.js";
import { reasonForWaiting } from "./diagnostics.js";
import { findApplication } from "./find-application.js";
import { JobRemains } from "./job-remains.js";
import { CONTAINER, type TaskManifest } from "./layout.js";
import { MapReduceApi, phasesOf } from "./mapreduce-api.js";
import {
  type Application,
  CONTAINERS_END_MS,
  hasEnded,
  jobIdOf,
  ResourceManager,
  stateOf,
} from "./resource-manager.js";

const KILL_POLL_MS = 200;

export class YarnJobClient implements JobClient {
  private readonly manager: ResourceManager;

  constructor(private readonly conf: Configuration) {
    this.manager = new ResourceManager(conf);
  }

  async list(): Promise<JobSummary[]> {
    const applications = await this.manager.applications({ user: await (await this.hdfs()).user() });
    return Promise.all(applications.map((application) => this.summary(application)));
  }

  async report(jobId: string): Promise<JobReport> {
    const application = await this.find(jobId);
    const summary = await this.summary(application);
    if (!hasEnded(application))
      return { ...summary, counters: await MapReduceApi.ofMaster(jobId, this.conf).counters() };
    const remains = new JobRemains(await this.hdfs(), this.jobOf(application));
    const { recorded, failure } = await remains.examine(application.diagnostics ?? "");
    const { map, reduce, counters } = recorded ?? { ...summary, counters: {} };
    return { ...summary, map, reduce, counters, failure: summary.state === "FAILED" ? failure : undefined };
  }

  async *logs(jobId: string, attemptId?: string): AsyncIterable<AttemptLog> {
    const isOver = hasEnded(await this.find(jobId));
    const api = isOver ? MapReduceApi.ofHistoryServer(jobId, this.conf) : MapReduceApi.ofMaster(jobId, this.conf);
    for (const taskId of attemptId ? [formatTaskId(parseAttemptId(attemptId))] : await api.taskIds()) {
      for (const attempt of await api.attempts(taskId)) {
        const text = attemptId && attempt.id !== attemptId ? "" : await containerLog(attempt, isOver, this.conf);
        if (text) yield { source: attempt.id, text };
      }
    }
  }

  async kill(jobId: string): Promise<void> {
    let application = await this.find(jobId);
    if (hasEnded(application)) return;
    const job = this.jobOf(application);
    const fs = await this.hdfs();
    // Only howdah's jobs have one. It names a folder to remove, so another user's is not to be trusted.
    const isOwn = application.user === (await fs.user());
    const manifest =
      isOwn && (await text(fs.read(joinPath(job.stagingFolder, baseName(CONTAINER.manifest)))).catch(() => ""));
    await this.manager.kill(application.id);
    for (; !hasEnded(application); application = await this.find(jobId)) await setTimeout(KILL_POLL_MS);
    if (!manifest || stateOf(application) === "SUCCEEDED") return;
    await setTimeout(CONTAINERS_END_MS);
    await new JobRemains(fs, job).remove((JSON.parse(manifest) as TaskManifest).ownFolder);
  }

  private find(jobId: string): Promise<Application> {
    return findApplication(jobId, this.manager, this.conf);
  }

  /** The ResourceManager does not count tasks, so only a running job has its numbers here. */
  private async summary(application: Application): Promise<JobSummary> {
    const { id, name, user, startedTime, finishedTime, diagnostics } = application;
    const jobId = jobIdOf(id);
    const state = stateOf(application);
    const job = state === "RUNNING" ? await MapReduceApi.ofMaster(jobId, this.conf).job() : undefined;
    const unknown = { tasks: 0, completed: 0, progress: state === "SUCCEEDED" ? 1 : 0 };
    return {
      ...{ jobId, name, user, state, runner: "yarn" },
      ...{ startTime: Number(startedTime), finishTime: Number(finishedTime) || undefined },
      ...(job ? phasesOf(job) : { map: unknown, reduce: unknown }),
      note: state === "PREP" ? reasonForWaiting(diagnostics) : undefined,
    };
  }

  private jobOf({ id, user }: Application): ConstructorParameters<typeof JobRemains>[1] {
    const jobId = jobIdOf(id);
    return { jobId, user, stagingFolder: joinPath(stagingRootOf(this.conf), user, ".staging", jobId), conf: this.conf };
  }

  private hdfs(): Promise<WebHdfs> {
    return webHdfsFor(stagingRootOf(this.conf), this.conf);
  }
}
