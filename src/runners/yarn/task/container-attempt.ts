// One attempt in a YARN container. This thread moves bytes to and from the JVM and HDFS; a worker runs the job's code,
// exactly as under the local runner.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { mapInParallel } from "../../../base/concurrency.js";
import type { Configuration } from "../../../conf/configuration.js";
import { jobProperties } from "../../../conf/properties/job.js";
import { fileSystemFor } from "../../../fs/index.js";
import { joinPath } from "../../../fs/path.js";
import { Counters } from "../../../model/counters.js";
import { formatTaskId, parseAttemptId } from "../../../model/ids.js";
import { TaskFailed } from "../../../task/failure.js";
import type { AttemptResult, AttemptSpec } from "../../../task/work.js";
import { ThreadExecutor } from "../../threads/executor.js";
import type { TaskKind } from "../containers.js";
import { CONTAINER, LOG_NAME, type TaskManifest } from "../layout.js";
import { mapOf } from "../split-files.js";
import { JobLimits } from "./job-limits.js";
import { receiveRuns, sendRuns, type Traffic } from "./pieces.js";
import { FROM_JVM, type Pipes, TO_JVM } from "./pipes.js";
import { checkCounterNames, reportCounters } from "./report-counters.js";

const HEARTBEAT_MS = 500;
const UPLOADS_AT_ONCE = 4;
const NO_RESULT: AttemptResult = { counters: {}, files: [], runs: [], hotKeys: [] };

export class ContainerAttempt {
  readonly logFile = join(process.env.LOG_DIRS!.split(",")[0]!, LOG_NAME);
  profile: string | undefined;
  private readonly folder = resolve(CONTAINER.work);
  private readonly kind: TaskKind;
  private readonly executor: ThreadExecutor;
  private heartbeat: NodeJS.Timeout | undefined;
  private result = NO_RESULT;
  private traffic: Traffic = { pieces: 0, bytes: 0 };
  private strayError: unknown;
  /** Grows while this thread moves bytes. */
  private moves = 0;

  /** Hadoop's committer takes the files in `outputFolder`, if this is the attempt that counts. */
  constructor(
    private readonly attemptId: string,
    private readonly outputFolder: string,
    private readonly pipes: Pipes,
    private readonly manifest: TaskManifest,
    private readonly conf: Configuration,
  ) {
    const { main, ordinal, cacheNames, containers } = manifest;
    this.kind = parseAttemptId(attemptId).taskType === "MAP" ? "map" : "reduce";
    const cache = Object.fromEntries(cacheNames.map((name) => [name, resolve(CONTAINER.cache, name)]));
    const spec = { module: resolve(CONTAINER.bundle, main), ordinal, conf: manifest.conf, cache };
    const { nodeHeap, property } = containers[this.kind];
    const limits = { timeout: conf.read(jobProperties.timeout), heapMegabytes: nodeHeap, heapProperty: property };
    this.executor = new ThreadExecutor(spec, limits, (error) => {
      this.strayError ??= error;
    });
    this.executor.pulse.reset();
  }

  async run(): Promise<AttemptResult> {
    mkdirSync(this.folder, { recursive: true });
    this.startHeartbeat();
    await (this.kind === "map" ? this.map() : this.reduce());
    await mapInParallel(this.result.files, UPLOADS_AT_ONCE, (name) => this.upload(name));
    return this.result;
  }

  /** Tells the JVM that the attempt has succeeded. */
  async finish(): Promise<void> {
    clearInterval(this.heartbeat);
    if (this.strayError) throw this.strayError;
    await reportCounters(this.pipes, this.kind, new Counters(this.result.counters), this.traffic);
    await this.pipes.send(TO_JVM.done);
  }

  private async map(): Promise<void> {
    const { pipes } = this;
    await pipes.expect(FROM_JVM.runMap);
    const { inputOrder, splits } = mapOf(await pipes.field());
    const reduces = await pipes.number();
    await pipes.number();
    if (splits.length > 0) await this.execute({ kind: "map", splits });
    this.traffic = await sendRuns(pipes, { inputOrder, reduces, runs: this.result.runs }, () => this.moves++);
  }

  private async reduce(): Promise<void> {
    const { pipes } = this;
    await pipes.expect(FROM_JVM.runReduce);
    // The first of these should be the partition, but is always 0. The attempt's ID has the real one.
    await pipes.number();
    await pipes.number();
    const { segments, traffic } = await receiveRuns(pipes, join(this.folder, "input"));
    this.traffic = traffic;
    await this.execute({ kind: "reduce", segments });
  }

  private async execute(work: AttemptSpec["work"]): Promise<void> {
    const { attemptId, folder, logFile, conf } = this;
    const spec = { attemptId, work, scratchFolder: join(folder, "runs"), outputFolder: join(folder, "output") };
    const setStatus = (status: string): void => void this.pipes.send(TO_JVM.status, status);
    const outcome = await this.executor.run({ spec, logFile, echo: false }, setStatus);
    this.profile = outcome.profile;
    if ("failure" in outcome) throw new TaskFailed(outcome.failure);
    this.result = outcome.result;

    const counters = new Counters(outcome.result.counters);
    checkCounterNames(counters);
    const { stagingFolder } = this.manifest;
    const limits = new JobLimits(await fileSystemFor(stagingFolder, conf), stagingFolder, conf);
    await limits.check(formatTaskId(parseAttemptId(attemptId)), counters);
  }

  private async upload(name: string): Promise<void> {
    const from = join(this.folder, "output", name);
    const chunks = this.counted((await fileSystemFor(from, this.conf)).read(from));
    await (await fileSystemFor(this.outputFolder, this.conf)).write(joinPath(this.outputFolder, name), chunks);
  }

  private async *counted(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      this.moves++;
      yield chunk;
    }
  }

  /** Silent while nothing moves, so that the master's timeout still means something. */
  private startHeartbeat(): void {
    const { pulse } = this.executor;
    let last = 0;
    this.heartbeat = setInterval(() => {
      const now = pulse.beats + this.moves;
      if (now !== last) this.pipes.progress(pulse.fraction);
      last = now;
    }, HEARTBEAT_MS);
  }
}
