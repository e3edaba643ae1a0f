// What each `howdah job` command does: finds who knows the job, asks, and prints the answer.
import { existsSync } from "node:fs";
import { preview } from "../base/display.js";
import { errorMessage, HowdahError, UsageError } from "../base/errors.js";
import { printMessage, warn } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import { isLocalId } from "../history/jhist-ids.js";
import { JOB_ID } from "../history/layout.js";
import { isOver, type JobReport, type JobSummary, type StoredJob } from "../history/model.js";
import { summaryOf } from "../history/saved-summary.js";
import { HistoryStore, loadJhist } from "../history/store.js";
import { tuningSummary } from "../job/tuning-summary.js";
import type { AttemptLog, JobClient } from "../runners/job-client.js";
import { localJobs } from "../runners/local/local-jobs.js";
import { YarnJobClient } from "../runners/yarn/yarn-job-client.js";
import { countersText, listText, statusText } from "./job-text.js";

function hasWholeHistory(job: JobSummary | undefined): boolean {
  return job !== undefined && isOver(job.state) && job.state !== "LOST";
}

export class JobActions {
  private readonly store: HistoryStore;
  private readonly cluster: JobClient | undefined;

  constructor(
    conf: Configuration,
    private readonly asJson: boolean,
  ) {
    this.store = HistoryStore.of(conf);
    if (conf.read(clientProperties.framework) === "yarn") this.cluster = new YarnJobClient(conf);
  }

  async list(): Promise<void> {
    const byId = new Map(this.store.list().map((job) => [job.jobId, job]));
    for (const job of await this.clusterJobs()) if (!hasWholeHistory(byId.get(job.jobId))) byId.set(job.jobId, job);
    const jobs = [...byId.values()].sort((a, b) => b.startTime - a.startTime);
    if (jobs.length === 0 && !this.asJson) printMessage(`There are no jobs in ${this.store.folder}.\n`);
    else this.print(jobs, () => listText(jobs));
  }

  async status(target: string): Promise<void> {
    const job = await this.report(target);
    const { failure } = job;
    const stored = "advice" in job ? job : undefined;
    const answer = { ...summaryOf(job), failure, damage: stored?.damage, advice: stored?.advice ?? [] };
    this.print(answer, () => statusText(job) + (stored ? tuningSummary(this.store, stored) : ""));
  }

  async counters(target: string): Promise<void> {
    const { counters } = await this.report(target);
    this.print(counters, () => countersText(counters));
  }

  async logs(jobId: string, attemptId: string | undefined): Promise<void> {
    const logs: AttemptLog[] = [];
    let count = 0;
    for await (const log of (this.clusterOf(jobId) ?? this.clientFor(jobId)).logs(jobId, attemptId)) {
      count++;
      if (this.asJson) logs.push(log);
      else process.stdout.write(attemptId ? log.text : `==> ${log.source} <==\n${log.text.replace(/\n?$/, "\n")}`);
    }
    if (this.asJson) this.print(logs, () => "");
    else if (count === 0) printMessage(`${attemptId ?? jobId} printed nothing.\n`);
  }

  async kill(jobId: string): Promise<void> {
    const client = this.clientFor(jobId);
    await client.kill(jobId);
    const job = summaryOf(await client.report(jobId));
    if (job.state !== "KILLED" && isOver(job.state)) {
      throw new HowdahError("JOB_STATE", `${jobId} is not running, so there is nothing to kill. It is ${job.state}.`);
    }
    this.print(job, () => `Killed ${jobId}\n`);
  }

  /** A cluster that is out of reach must not hide this machine's jobs, but the list is then not whole. */
  private async clusterJobs(): Promise<JobSummary[]> {
    try {
      return (await this.cluster?.list()) ?? [];
    } catch (error) {
      printMessage(`error: The cluster's jobs are left out. ${errorMessage(error)}\n`);
      process.exitCode = 1;
      return [];
    }
  }

  private async report(target: string): Promise<JobReport | StoredJob> {
    const isFile = target.endsWith(".jhist") && existsSync(target);
    const job = isFile ? loadJhist(target) : await this.clientFor(target).report(target);
    if ("damage" in job && job.damage) warn(`${job.damage} What came before is shown.`);
    return job;
  }

  private clusterOf(jobId: string): JobClient | undefined {
    return JOB_ID.test(jobId) && !isLocalId(jobId) ? this.cluster : undefined;
  }

  /** This machine's history has advice that the cluster lacks, so it goes first once the job is over. */
  private clientFor(jobId: string): JobClient {
    const stored = this.store.summary(jobId);
    const cluster = this.clusterOf(jobId);
    if (cluster && !hasWholeHistory(stored)) return cluster;
    if (stored) return localJobs(this.store);
    if (!JOB_ID.test(jobId)) {
      throw new UsageError(`${preview(jobId)} is not a job's ID or a .jhist file. \`howdah job list\` gives the IDs.`);
    }
    throw this.store.noSuchJob(jobId);
  }

  private print(answer: unknown, text: () => string): void {
    process.stdout.write(this.asJson ? `${JSON.stringify(answer, null, 2)}\n` : text());
  }
}
