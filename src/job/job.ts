// One run of a job definition, as a driver sees it. The names are those of Hadoop's Job.

import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { cacheUri } from "../conf/cache-uris.js";
import { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import { jobProperties } from "../conf/properties/job.js";
import { outputProperties } from "../conf/properties/output.js";
import { addInputPaths, splitPathList } from "../formats/input-listing.js";
import { qualify, toUri } from "../fs/path.js";
import type { Counters } from "../model/counters.js";
import type { JobDefinition } from "../model/definition.js";
import { originOf } from "../model/origin.js";
import type { JobStatus } from "../runners/job-status.js";
import type { RunningJob } from "../runners/runner.js";
import { isTaskThread } from "../task/task-job.js";
import { runnerFor } from "./choose-runner.js";
import { JobInputs } from "./job-inputs.js";
import { showProgress } from "./progress-display.js";
import { type DryRun, JobSubmitter } from "./submitter.js";
import { printSummary } from "./summary.js";

/** Jobs, and JobControls, which have their own cleaning up to do. */
export const activeJobs = new Set<Pick<Job, "kill">>();
/** The running jobs whose tasks are threads of this process. */
const localJobs = new Set<Job>();

/** A local job ends with its process, so a command waits for those that a driver has only submitted. */
export async function waitForLocalJobs(): Promise<boolean> {
  return (await Promise.all([...localJobs].map((job) => job.waitForCompletion()))).every(Boolean);
}

/** Kills the jobs that this process is submitting or waiting for. */
export async function killActiveJobs(): Promise<void> {
  await Promise.allSettled([...activeJobs].map((job) => job.kill()));
}

export class Job<Definition extends JobDefinition = JobDefinition> {
  private readonly conf: Configuration;
  private readonly namedPaths = new Map<string, string[]>();
  private killing = new AbortController();
  private submission: Promise<RunningJob> | undefined;
  private running: RunningJob | undefined;

  /** Copies `conf`, as Hadoop does: change the job's own through `getConfiguration`. */
  constructor(
    readonly definition: Definition,
    conf?: Configuration,
  ) {
    if (isTaskThread()) {
      throw new HowdahError(
        "JOB_IN_TASK",
        "`new Job` was called in a task, which imports the module that defines its job. " +
          "Move the driver into a Tool's `run`, or into another module.",
      );
    }
    if (!originOf(definition)) {
      throw new HowdahError("BAD_JOB", `new Job takes the result of defineJob, but got ${preview(definition)}.`);
    }
    this.conf = new Configuration(conf ?? true);
    this.conf.applyJobDefaults(definition.conf ?? {}, "the job's definition");
  }

  /** DEFINE until `submit`, and RUNNING from then on. `getStatus` says how the run stands. */
  get state(): "DEFINE" | "RUNNING" {
    return this.submission ? "RUNNING" : "DEFINE";
  }

  /** Changes after `submit` do not reach the job. */
  getConfiguration(): Configuration {
    return this.conf;
  }

  getJobName(): string {
    return this.running?.status().name ?? this.conf.read(jobProperties.name) ?? this.definition.name ?? "";
  }

  setJobName(name: string): this {
    return this.set("setJobName", jobProperties.name.name, name);
  }

  getNumReduceTasks(): number {
    return this.conf.read(jobProperties.reduces);
  }

  setNumReduceTasks(count: number): this {
    return this.set("setNumReduceTasks", jobProperties.reduces.name, String(count));
  }

  /** Adds a file, folder or glob. `input` names one of the definition's `inputs`, if it has several. */
  addInputPath(path: string, input?: string): this {
    return this.addPaths([path], input);
  }

  /** Adds a list of paths, or text with commas between them. */
  addInputPaths(paths: string | readonly string[], input?: string): this {
    return this.addPaths(typeof paths === "string" ? splitPathList(paths) : paths, input);
  }

  setOutputPath(path: string): this {
    // A property's value is trimmed, so a slash guards a name that ends with a space.
    const uri = toUri(qualify(path, this.conf)).replace(/\s$/, "$&/");
    return this.set("setOutputPath", outputProperties.folder.name, uri);
  }

  /** Gives tasks a local or HDFS file or folder, as `-files` does. "path#name" renames it. */
  addCacheFile(file: string | URL): this {
    return this.addToList("addCacheFile", "files", file);
  }

  /** Gives tasks a zip, jar, tar, tar.gz or tgz file as an unpacked folder, as `-archives` does. */
  addCacheArchive(archive: string | URL): this {
    return this.addToList("addCacheArchive", "archives", archive);
  }

  /** Ships the package in a local folder whole, with its dependencies, as `-libjars` does. */
  addFileToClassPath(packageFolder: string | URL): this {
    return this.addToList("addFileToClassPath", "libjars", packageFolder);
  }

  /** Checks the job and lists its tasks, without running it. */
  dryRun(): Promise<DryRun> {
    return this.submitter(new Configuration(this.conf)).dryRun();
  }

  /** Resolves once the job has started. If it is refused, it can be corrected and submitted again. */
  async submit(): Promise<JobStatus> {
    this.ensureDefining("submit");
    const conf = new Configuration(this.conf);
    const submitter = this.submitter(conf);
    this.killing = new AbortController();
    this.submission = runnerFor(conf).then((runner) => submitter.submit(runner, this.killing.signal));
    activeJobs.add(this);
    try {
      this.running = await this.submission;
      if (conf.read(clientProperties.framework) === "local") this.trackLocally(this.running);
      return this.running.status();
    } catch (error) {
      this.submission = undefined;
      activeJobs.delete(this);
      throw error;
    }
  }

  /** Submits the job if need be, and says whether it succeeded. `verbose` prints progress and the outcome on stderr. */
  async waitForCompletion(verbose = true): Promise<boolean> {
    if (!this.submission) await this.submit();
    const running = await this.submission!;
    const stopShowing = verbose ? showProgress(running) : undefined;
    const status = await running.wait().finally(() => {
      stopShowing?.();
      activeJobs.delete(this);
    });
    if (verbose) await printSummary(status, this.conf);
    return status.state === "SUCCEEDED";
  }

  /** Resolves once the job has ended and has been cleaned up after. */
  async kill(): Promise<void> {
    if (!this.submission) this.submitted("kill");
    this.killing.abort();
    // A job that is refused has nothing to kill, and `submit` reports why.
    await (await this.submission?.catch(() => undefined))?.kill();
    activeJobs.delete(this);
  }

  getStatus(): JobStatus {
    return this.submitted("getStatus").status();
  }

  getJobID(): string {
    return this.submitted("getJobID").status().jobId;
  }

  isComplete(): boolean {
    return this.submitted("isComplete").status().isComplete;
  }

  isSuccessful(): boolean {
    return this.submitted("isSuccessful").status().state === "SUCCEEDED";
  }

  /** From 0 to 1. */
  mapProgress(): number {
    return this.submitted("mapProgress").status().map.progress;
  }

  /** From 0 to 1. */
  reduceProgress(): number {
    return this.submitted("reduceProgress").status().reduce.progress;
  }

  getCounters(): Counters {
    return this.submitted("getCounters").status().counters;
  }

  private trackLocally(running: RunningJob): void {
    localJobs.add(this);
    void running.wait().then(() => {
      localJobs.delete(this);
      activeJobs.delete(this);
    });
  }

  private submitter(conf: Configuration): JobSubmitter {
    return new JobSubmitter(this.definition, conf, new JobInputs(this.definition, conf, this.namedPaths));
  }

  private addPaths(paths: readonly string[], input: string | undefined): this {
    this.ensureDefining("addInputPath");
    if (input === undefined) addInputPaths(this.conf, paths);
    else {
      const known = this.namedPaths.get(input) ?? [];
      for (const path of paths) known.push(qualify(path, this.conf));
      this.namedPaths.set(input, known);
    }
    return this;
  }

  private addToList(method: string, list: "files" | "archives" | "libjars", file: string | URL): this {
    this.ensureDefining(method);
    const { name } = clientProperties[list];
    const uri = cacheUri(`job.${method}`, String(file));
    return this.set(method, name, [this.conf.getRaw(name), uri].filter(Boolean).join(","));
  }

  private set(method: string, name: string, value: string): this {
    this.ensureDefining(method);
    this.conf.set(name, value, `job.${method}`);
    return this;
  }

  private ensureDefining(method: string): void {
    if (!this.submission) return;
    throw new HowdahError(
      "JOB_STATE",
      `job.${method} needs the state DEFINE, but the job has been submitted. Make a new Job.`,
    );
  }

  private submitted(method: string): RunningJob {
    if (this.running) return this.running;
    throw new HowdahError("JOB_STATE", `job.${method} needs the state RUNNING. Await job.submit() first.`);
  }
}
