// `JobControl`: runs jobs once those that they depend on have succeeded, and owns the data between them.
import { HowdahError } from "../base/errors.js";
import { printMessage } from "../base/log.js";
import { Configuration } from "../conf/configuration.js";
import { runnerFor } from "../job/choose-runner.js";
import { activeJobs } from "../job/job.js";
import { checkOutput } from "../job/output-check.js";
import { printSummary } from "../job/summary.js";
import type { JobDefinition } from "../model/definition.js";
import { ControlledJob, label } from "./controlled-job.js";
import { IntermediateData } from "./intermediate-data.js";

/** Ends the driver's code, from inside `waitForCompletion`. */
class JobFailed extends HowdahError {}

export class JobControl {
  private readonly jobs: ControlledJob[] = [];
  private readonly data: IntermediateData;
  /** The latest `waitForCompletion`. It never rejects. */
  private round: Promise<unknown> = Promise.resolve();
  private killed = false;
  /** A terminal has room for one job's progress. */
  private showing = false;

  private constructor(
    private readonly conf: Configuration,
    private readonly verbose: boolean,
  ) {
    this.data = new IntermediateData(conf);
  }

  /**
   * Calls `driver`, which adds jobs, then runs those that have not run, and says whether all succeeded.
   * However it ends, it removes the intermediate data. `verbose` prints each job's progress and outcome on stderr.
   */
  static async run(conf: Configuration, driver: (control: JobControl) => unknown, verbose = true): Promise<boolean> {
    const control = new JobControl(new Configuration(conf), verbose);
    activeJobs.add(control);
    try {
      await driver(control);
      await control.waitForCompletion();
      return true;
    } catch (error) {
      if (error instanceof JobFailed) return false;
      throw error;
    } finally {
      await control.kill();
      activeJobs.delete(control);
    }
  }

  /** A job that is given no output path writes intermediate data, which is removed once its readers have succeeded. */
  addJob<Definition extends JobDefinition>(definition: Definition): ControlledJob<Definition> {
    const job = new ControlledJob(definition, this.conf);
    this.jobs.push(job);
    return job;
  }

  /** Runs the jobs added so far, for a driver that needs their results to go on. If one fails, it ends the driver. */
  async waitForCompletion(): Promise<void> {
    const round = this.round.then(() => this.runWaiting());
    this.round = round.catch(() => {});
    await round;
    const failed = this.jobs.find(({ controlState }) => /FAILED/.test(controlState));
    if (failed) throw new JobFailed("JOB_FAILED", `JobControl stopped, because ${label(failed)} did not succeed.`);
  }

  /** Kills the running jobs, starts no more, and removes the intermediate data. */
  async kill(): Promise<void> {
    this.killed = true;
    await Promise.all(
      this.jobs.filter((job) => job.state === "RUNNING" && job.controlState === "RUNNING").map((job) => job.kill()),
    );
    await this.round;
    await this.data.removeAll();
  }

  private async runWaiting(): Promise<void> {
    const waiting = inOrder(this.jobs).filter(({ controlState }) => controlState === "WAITING");
    for (const job of waiting) if (job.outputPath) await checkOutput(job.getConfiguration(), async () => []);
    // One local job takes every core and its own memory, so there is nothing to gain from two at once.
    const oneAtATime = (await runnerFor(this.conf)).tasksRunHere;
    const turns = new Map<ControlledJob, Promise<void>>();
    for (const job of waiting) {
      const before = oneAtATime ? [...turns.values()].slice(-1) : [...job.dependencies].map((each) => turns.get(each));
      turns.set(
        job,
        Promise.allSettled(before).then(() => this.runJob(job)),
      );
    }
    await Promise.allSettled(turns.values());
    await Promise.all(turns.values());
  }

  private async runJob(job: ControlledJob): Promise<void> {
    const blocker = [...job.dependencies].find(({ controlState }) => controlState !== "SUCCESS");
    if (blocker) {
      job.controlState = "DEPENDENT_FAILED";
      if (this.verbose && !this.killed) printMessage(`Skipped ${label(job)}, which needs ${label(blocker)}.\n`);
      return;
    }
    job.controlState = "RUNNING";
    let succeeded = false;
    try {
      await this.data.connect(job);
      succeeded = !this.killed && (await this.watch(job));
    } finally {
      job.controlState = succeeded ? "SUCCESS" : "FAILED";
    }
    await this.data.release(job, this.jobs);
  }

  private async watch(job: ControlledJob): Promise<boolean> {
    const shown = this.verbose && !this.showing;
    if (shown) this.showing = true;
    const succeeded = await job.waitForCompletion(shown).finally(() => {
      if (shown) this.showing = false;
    });
    if (this.verbose && !shown) printSummary(job.getStatus(), job.getConfiguration());
    return succeeded;
  }
}

/** Each job after those that it depends on. */
function inOrder(jobs: readonly ControlledJob[]): ControlledJob[] {
  const known = new Set(jobs);
  const ordered = new Set<ControlledJob>();
  function visit(job: ControlledJob, path: readonly ControlledJob[]): void {
    if (ordered.has(job)) return;
    if (!known.has(job)) {
      throw new HowdahError(
        "BAD_CHAIN",
        `${label(path.at(-1)!)} depends on a job from outside its JobControl. Use addJob.`,
      );
    }
    if (path.includes(job)) {
      const cycle = [...path.slice(path.indexOf(job)), job].map(label).join(" waits for ");
      throw new HowdahError("JOB_CYCLE", `The jobs form a cycle: ${cycle}. Remove one of those dependencies.`);
    }
    for (const dependency of job.dependencies) visit(dependency, [...path, job]);
    ordered.add(job);
  }
  for (const job of jobs) visit(job, []);
  return [...ordered];
}
