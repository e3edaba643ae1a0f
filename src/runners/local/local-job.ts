// One job on this machine, from its first map to its commit and clean-up.
import { setMaxListeners } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { mapInParallel } from "../../base/concurrency.js";
import { MB } from "../../base/display.js";
import { errorMessage } from "../../base/errors.js";
import { warn } from "../../base/log.js";
import { jobProperties } from "../../conf/properties/job.js";
import { ownedFolder, temporaryRoot } from "../../fs/scratch.js";
import type { JobSummary } from "../../history/model.js";
import { JobRecorder } from "../../history/recorder.js";
import { Counters } from "../../model/counters.js";
import { type Run, segmentsOf, totalBytes } from "../../shuffle/run.js";
import { checkBadRecords } from "../../task/bad-records.js";
import { describeFailure, type Failure, TaskFailed } from "../../task/failure.js";
import type { AttemptResult, AttemptSpec } from "../../task/work.js";
import { type JobState, JobStatus } from "../job-status.js";
import { PendingOutput } from "../pending-output.js";
import { inputBytes, type JobPlan } from "../plan.js";
import { detailsOfPlan } from "../plan-details.js";
import type { RunningJob } from "../runner.js";
import { localPool } from "./local-pool.js";
import { Phase } from "./phase.js";
import { runTask, type TaskSetting } from "./tasks.js";

/** Up to this much input, what tasks print is shown as it happens. */
const ECHO_INPUT_BYTES = 16 * MB;

const KILLED = Symbol("killed");

export class LocalJob implements RunningJob {
  private readonly startTime = Date.now();
  private readonly counters = new Counters();
  private readonly maps: Phase;
  private reduces: Phase;
  /** Aborts with KILLED, or with the error that fails the job. */
  private readonly ending = new AbortController();
  /** Undone in reverse order, however the job ends. */
  private readonly cleanUps: (() => Promise<void>)[] = [];
  private readonly recorder: JobRecorder;
  private readonly ended: Promise<JobStatus>;
  private end: { state: JobState; finishTime: number; failure?: Failure } | undefined;
  private note: string | undefined;

  constructor(private readonly plan: JobPlan) {
    this.maps = new Phase(plan.maps.map(inputBytes));
    this.reduces = new Phase(new Array<number>(plan.reduces).fill(0));
    setMaxListeners(0, this.ending.signal);
    const live = { summary: () => this.summary(), kill: () => this.ending.abort(KILLED) };
    this.recorder = new JobRecorder(plan.conf, live, detailsOfPlan(plan));
    this.ended = this.runToEnd();
  }

  status(): JobStatus {
    const { plan, startTime, note } = this;
    const phases = { map: this.maps.status(), reduce: this.reduces.status() };
    const counters = new Counters(this.counters.toJSON());
    const progress = this.end ?? { state: "RUNNING", note };
    return new JobStatus({ jobId: plan.jobId, name: plan.name, startTime, counters, ...phases, ...progress });
  }

  wait(): Promise<JobStatus> {
    return this.ended;
  }

  async kill(): Promise<void> {
    this.ending.abort(KILLED);
    await this.ended;
  }

  private summary(): JobSummary {
    return { ...this.status(), user: this.plan.user, runner: "local" };
  }

  private async runToEnd(): Promise<JobStatus> {
    let end: { state: JobState; failure?: Failure } = { state: "SUCCEEDED" };
    try {
      await this.run(await this.setUp());
    } catch (error) {
      const failure = error instanceof TaskFailed ? error.failure : describeFailure(error);
      end = error === KILLED ? { state: "KILLED" } : { state: "FAILED", failure };
    }
    this.recorder.killOpenAttempts();
    for (const cleanUp of this.cleanUps.reverse()) {
      await cleanUp().catch((error) => warn(`Could not clean up after the job: ${errorMessage(error)}`));
    }
    this.end = { ...end, finishTime: Date.now() };
    this.recorder.jobEnded(this.counters.toJSON(), end.failure);
    return this.status();
  }

  private async setUp(): Promise<TaskSetting> {
    const { plan, cleanUps } = this;
    const { conf } = plan;
    cleanUps.push(() => remove([plan.stagingFolder]));

    const configured = conf.read(jobProperties.scratchFolders);
    const scratchFolders: string[] = [];
    cleanUps.push(() => remove(scratchFolders));
    for (const parent of configured.length > 0 ? configured : [temporaryRoot("local")]) {
      scratchFolders.push(ownedFolder(parent, plan.jobId));
    }

    const output = await PendingOutput.create(plan.outputPath, plan.jobId, scratchFolders[0]!, conf);
    cleanUps.push(() => output.remove());

    const pool = await localPool(plan, (error) => this.ending.abort(error));
    cleanUps.push(() => pool.close());
    this.recorder.addDetails({ id: plan.jobId, workers: pool.size });

    return {
      plan,
      pool,
      output,
      scratchFolders,
      recorder: this.recorder,
      logFolder: this.recorder.folder?.logs ?? join(plan.stagingFolder, "logs"),
      echoLogs: plan.maps.reduce((total, map) => total + inputBytes(map), 0) <= ECHO_INPUT_BYTES,
      counters: this.counters,
      signal: this.ending.signal,
      onStatus: (status) => {
        this.note = status;
      },
    };
  }

  private async run(setting: TaskSetting): Promise<void> {
    const { maps, reduces } = this.plan;
    const runsInInputOrder: (readonly Run[])[] = [];
    await mapInParallel(maps, setting.pool.size, async ({ splits, inputOrder }, number) => {
      runsInInputOrder[inputOrder] = (await this.task(setting, this.maps, number, { kind: "map", splits })).runs;
    });

    const runs = runsInInputOrder.flat();
    const sizes = Array.from({ length: reduces }, (_, partition) => totalBytes(segmentsOf(runs, partition)));
    this.reduces = new Phase(sizes);
    await mapInParallel(sizes, setting.pool.size, async (_, partition) => {
      await this.task(setting, this.reduces, partition, { kind: "reduce", segments: segmentsOf(runs, partition) });
    });

    await Promise.all([setting.pool.close(), remove(runs.map(({ path }) => path)), setting.output.seal()]);
    this.ending.signal.throwIfAborted();
    await setting.output.publish();
  }

  /** The first task to fail for good stops the others. */
  private async task(
    setting: TaskSetting,
    phase: Phase,
    number: number,
    work: AttemptSpec["work"],
  ): Promise<AttemptResult> {
    const { conf } = this.plan;
    try {
      const result = await runTask(setting, phase, number, work);
      this.counters.checkLimit(conf.read(jobProperties.maxCounters));
      checkBadRecords(this.counters, conf.read(jobProperties.badRecords));
      return result;
    } catch (error) {
      this.ending.abort(error);
      throw this.ending.signal.reason;
    }
  }
}

async function remove(paths: readonly string[]): Promise<void> {
  await mapInParallel(paths, 4, (path) => rm(path, { recursive: true, force: true }));
}
