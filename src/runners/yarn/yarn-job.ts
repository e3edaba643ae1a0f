// One job on a cluster, as the client that submitted it follows it: from submission to its counters and clean-up.
import { setTimeout } from "node:timers/promises";
import { errorCode, errorMessage, HowdahError } from "../../base/errors.js";
import { warn } from "../../base/log.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import { fileSystemFor } from "../../fs/index.js";
import { storeClusterJob } from "../../history/cluster-job.js";
import type { JobSummary } from "../../history/model.js";
import { toCounters } from "../../history/recorded-counters.js";
import { JobRecorder } from "../../history/recorder.js";
import { describeFailure, type Failure } from "../../task/failure.js";
import { type JobState, JobStatus, type PhaseStatus } from "../job-status.js";
import { inputBytes, type JobPlan } from "../plan.js";
import { detailsOfPlan } from "../plan-details.js";
import type { RunningJob } from "../runner.js";
import { proxyOrigins } from "./addresses.js";
import { ClusterOutput } from "./cluster-output.js";
import { explainDiagnostics, reasonForWaiting } from "./diagnostics.js";
import { findApplication } from "./find-application.js";
import { type Findings, JobRemains } from "./job-remains.js";
import { MapReduceApi, phasesOf } from "./mapreduce-api.js";
import { type Application, CONTAINERS_END_MS, hasEnded, type ResourceManager, stateOf } from "./resource-manager.js";

const MIN_POLL_MS = 100;
const PROGRESS_MS = 1000;

interface Outcome {
  readonly state: JobState;
  readonly failure?: Failure;
}

export class YarnJob implements RunningJob {
  private readonly startTime = Date.now();
  private readonly output: ClusterOutput;
  private readonly master: MapReduceApi;
  private readonly inputBytes: number;
  private application!: Application;
  private ended!: Promise<JobStatus>;
  private phases: { map: PhaseStatus; reduce: PhaseStatus };
  private note: string | undefined;
  private end: (Outcome & Pick<JobStatus, "finishTime" | "counters">) | undefined;

  private constructor(
    private readonly plan: JobPlan,
    private readonly manager: ResourceManager,
    private readonly remains: JobRemains,
  ) {
    this.output = new ClusterOutput(plan);
    this.master = MapReduceApi.ofMaster(plan.jobId, plan.conf);
    this.inputBytes = plan.maps.reduce((total, map) => total + inputBytes(map), 0);
    const unstarted = (tasks: number): PhaseStatus => ({ tasks, completed: 0, progress: 0 });
    this.phases = { map: unstarted(plan.maps.length), reduce: unstarted(plan.reduces) };
  }

  /** Resolves once the scheduler has accepted the job. */
  static async start(plan: JobPlan, manager: ResourceManager, request: object): Promise<YarnJob> {
    const job = new YarnJob(plan, manager, new JobRemains(await fileSystemFor(plan.stagingFolder, plan.conf), plan));
    await job.output.reserve();
    try {
      await job.submit(request);
    } catch (error) {
      await job.remains.remove(job.output.ownFolder);
      throw error;
    }
    job.ended = job.follow();
    // A driver that never waits has not asked to hear that the cluster went away.
    job.ended.catch(() => {});
    return job;
  }

  status(): JobStatus {
    const { plan, startTime, phases, application, note } = this;
    const { jobId, name } = plan;
    const trackingUrl = `${this.proxy()}/proxy/${application.id}/`;
    const progress = this.end ?? { state: application.state === "ACCEPTED" ? "PREP" : "RUNNING", note };
    const map = { ...phases.map, bytes: this.inputBytes };
    return new JobStatus({ jobId, name, startTime, trackingUrl, map, reduce: phases.reduce, ...progress });
  }

  wait(): Promise<JobStatus> {
    return this.ended;
  }

  async kill(): Promise<void> {
    if (!hasEnded(this.application)) await this.manager.kill(this.application.id);
    await this.ended;
  }

  private proxy(): string {
    const origins = proxyOrigins(this.plan.conf);
    return origins.includes(this.manager.origin) ? this.manager.origin : origins[0]!;
  }

  private async submit(request: object): Promise<void> {
    await this.manager.submit(request);
    await this.pollUntil(({ state }) => state !== "NEW" && state !== "NEW_SAVING" && state !== "SUBMITTED");
    if (this.application.state !== "FAILED") return;
    const { code, message } = explainDiagnostics(this.application.diagnostics ?? "", this.plan.jobId);
    throw new HowdahError(code, message);
  }

  private async follow(): Promise<JobStatus> {
    const following = new AbortController();
    void this.followProgress(following.signal);
    const recorder = this.startRecording();
    try {
      await this.pollUntil(hasEnded);
    } finally {
      following.abort();
      recorder?.handOver();
    }
    const findings = await this.remains.examine(this.application.diagnostics ?? "");
    const outcome = await this.conclude(findings.failure);
    const { map, reduce, counters } = findings.recorded ?? { ...this.phases, counters: {} };
    if (!findings.recorded && outcome.state === "SUCCEEDED") {
      warn(`The job's history is out of reach, and so are its counters. Check ${yarnProperties.finishedHistory.name}.`);
    }
    this.record(findings);
    this.phases = { map, reduce };
    this.end = { ...outcome, finishTime: Date.now(), counters: toCounters(counters) };
    if (!findings.jhist) recorder?.jobEnded(this.end.counters.toJSON(), outcome.failure);
    return this.status();
  }

  /** Publishes or removes the output, and clears the rest away. */
  private async conclude(failure: Failure): Promise<Outcome> {
    const { remains, output } = this;
    const state = stateOf(this.application);
    if (state !== "SUCCEEDED") {
      if (state === "KILLED") await setTimeout(CONTAINERS_END_MS);
      await remains.remove(output.ownFolder);
      return { state, failure: state === "FAILED" ? failure : undefined };
    }
    try {
      await output.publish();
      return { state };
    } catch (error) {
      return {
        state: "FAILED",
        failure: describeFailure(error, { note: `The new output is in ${output.committedFolder}.` }),
      };
    } finally {
      await remains.remove();
    }
  }

  /** Lets `howdah ui` show the job's progress, for as long as this process stays to follow it. */
  private startRecording(): JobRecorder | undefined {
    const { plan } = this;
    if (plan.conf.read(yarnProperties.detached)) return undefined;
    const summary = (): JobSummary => ({ ...this.status(), user: plan.user, runner: "yarn" });
    return new JobRecorder(plan.conf, { summary, kill: () => void this.kill().catch(() => {}) }, detailsOfPlan(plan));
  }

  /** In this machine's history, for `howdah ui` and for advice. */
  private record({ jhist, reports }: Findings): void {
    if (!jhist) return;
    const details = [...detailsOfPlan(this.plan), ...reports.map(({ profile: _, ...details }) => details)];
    const profiles = Object.fromEntries(reports.flatMap(({ id, profile }) => (profile ? [[id, profile]] : [])));
    storeClusterJob(this.plan.conf, this.plan.jobId, { jhist, details, profiles });
  }

  /** Asks less often as the job grows older, and waits out a ResourceManager's restart. */
  private async pollUntil(isDone: (application: Application) => boolean): Promise<void> {
    const { jobId, conf } = this.plan;
    const patience = conf.read(yarnProperties.managerPatience);
    for (let answered = Date.now(); ; ) {
      try {
        this.application = await findApplication(jobId, this.manager, conf);
        answered = Date.now();
        this.note = this.application.state === "ACCEPTED" ? reasonForWaiting(this.application.diagnostics) : undefined;
        if (isDone(this.application)) return;
      } catch (cause) {
        if (errorCode(cause) !== "UNREACHABLE" || (patience >= 0 && Date.now() - answered > patience)) {
          const cure = `Nothing was cleaned up, because ${jobId} may still be running, or may have succeeded.`;
          throw new HowdahError(errorCode(cause) ?? "UNREACHABLE", `${errorMessage(cause)} ${cure}`, { cause });
        }
        this.note = "waiting for the ResourceManager to answer";
      }
      await setTimeout(
        Math.min(MIN_POLL_MS + (Date.now() - this.startTime) / 100, conf.read(yarnProperties.pollInterval)),
      );
    }
  }

  /** A failed attempt takes the master's figure back, but a progress bar should not move backwards. */
  private advance({ map, reduce }: YarnJob["phases"]): void {
    const onwards = (before: PhaseStatus, now: PhaseStatus): PhaseStatus => ({
      ...now,
      progress: Math.max(before.progress, now.progress),
    });
    this.phases = { map: onwards(this.phases.map, map), reduce: onwards(this.phases.reduce, reduce) };
  }

  /** Apart from the polling of the job's state, so that a slow master cannot delay the news of its end. */
  private async followProgress(stopped: AbortSignal): Promise<void> {
    while (!stopped.aborted) {
      const job = this.application.state === "RUNNING" ? await this.master.job().catch(() => undefined) : undefined;
      if (job?.state === "RUNNING" && !stopped.aborted) this.advance(phasesOf(job));
      await setTimeout(PROGRESS_MS, undefined, { ref: false });
    }
  }
}
