// Runs a small job on this thread, one real attempt after another, and keeps all that it writes in memory.
// The test kit and `howdah check` are both built on it.
import { join } from "node:path";
import { ByteReader } from "../base/byte-reader.js";
import { spillCompressor } from "../compression/index.js";
import { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import { patternProperties } from "../conf/properties/patterns.js";
import { givenCutPoints } from "../job/total-order.js";
import { withWorkFolder } from "../job/work-folder.js";
import { Counters } from "../model/counters.js";
import type { JobDefinition } from "../model/definition.js";
import { formatAttemptId } from "../model/ids.js";
import type { BadRecord } from "../model/input-format.js";
import { type Run, segmentsOf } from "../shuffle/run.js";
import { RunCursor } from "../shuffle/run-cursor.js";
import { checkBadRecords } from "../task/bad-records.js";
import { TaskFailed } from "../task/failure.js";
import { prepareOutputs } from "../task/outputs.js";
import { Pulse } from "../task/pulse.js";
import { runAttempt } from "../task/run-attempt.js";
import type { AttemptResult, AttemptSpec, MapSplit } from "../task/work.js";
import { withHeldInput } from "./held-input.js";
import { HeldOutput, linesOf, type Pair } from "./held-output.js";

export interface SmallJob {
  readonly definition: JobDefinition;
  readonly conf: Configuration;
  /** Local paths by cache name. */
  readonly cache: Readonly<Record<string, string>>;
  /** One for each map task, in input order. */
  readonly splits: readonly MapSplit[];
  /** Gives each attempt its definition, in place of `definition`. */
  readonly load?: () => Promise<JobDefinition>;
  /** Throws each task's first attempt away, and runs a second. */
  readonly retry?: boolean;
  /** Fills the result's `shuffled`. */
  readonly keepShuffled?: boolean;
}

export interface SmallResult {
  /** The records of each task's file, by the file's path without its "-r-00000". */
  readonly files: Map<string, Pair[][]>;
  readonly rejected: BadRecord[];
  readonly counters: Counters;
  /** What passed from the maps to the reducers, in no useful order. */
  readonly shuffled: Pair[];
}

/** An attempt watches its whole thread for stray errors and timers, so concurrent tests take turns. */
let previous: Promise<unknown> = Promise.resolve();

/** Throws TaskFailed if an attempt fails. */
export function runSmallJob(job: SmallJob): Promise<SmallResult> {
  const result = previous.then(() => withWorkFolder((folder) => new SmallRun(job, folder).run()));
  previous = result.catch(() => {});
  return result;
}

class SmallRun {
  private readonly result: SmallResult = { files: new Map(), rejected: [], counters: new Counters(), shuffled: [] };
  private readonly output = new HeldOutput();
  private readonly conf: Configuration;

  constructor(
    private readonly job: SmallJob,
    private readonly folder: string,
  ) {
    this.conf = new Configuration(job.conf);
  }

  async run(): Promise<SmallResult> {
    const { job, conf, result } = this;
    const reduces = conf.read(jobProperties.reduces);
    // The job's own formats write nothing here, but they may refuse its types.
    await prepareOutputs(job.definition, conf);
    if (job.definition.totalOrder && reduces > 1 && job.splits.length > 0) await this.chooseCutPoints();
    const runs: Run[] = [];
    for (const [number, split] of job.splits.entries()) {
      runs.push(...(await this.task(number, { kind: "map", splits: [split] })).runs);
    }
    checkBadRecords(result.counters, conf.read(jobProperties.badRecords));
    for (let partition = 0; partition < reduces; partition++) {
      if (job.keepShuffled) await this.keepShuffled(runs, partition);
      await this.task(partition, { kind: "reduce", segments: segmentsOf(runs, partition) });
    }
    return result;
  }

  private async chooseCutPoints(): Promise<void> {
    const { job, conf } = this;
    const sample = this.specOf({ kind: "map", splits: job.splits, sample: true }, 0, 0);
    const cutPoints = (await givenCutPoints(job.definition, conf)) ?? (await this.attempt(sample)).cutPoints!;
    conf.set(patternProperties.cutPoints.name, cutPoints);
  }

  private async task(number: number, work: AttemptSpec["work"]): Promise<AttemptResult> {
    const { files, rejected, counters } = this.result;
    if (this.job.retry) await this.attempt(this.specOf(work, number, 0));
    const spec = this.specOf(work, number, this.job.retry ? 1 : 0);
    const result = await this.attempt(spec);
    counters.add(result.counters);
    for (const name of result.files) {
      const file = join(spec.outputFolder, name);
      const path = name.replace(/-[mr]-\d+$/, "");
      if (name.startsWith("_rejected/")) for (const line of linesOf(file)) rejected.push(JSON.parse(line));
      else files.set(path, [...(files.get(path) ?? []), this.output.recordsOf(file)]);
    }
    return result;
  }

  private specOf(work: AttemptSpec["work"], taskNumber: number, attemptNumber: number): AttemptSpec {
    const taskType = work.kind === "map" ? "MAP" : "REDUCE";
    const attemptId = formatAttemptId({ identifier: "local0", jobNumber: 1, taskType, taskNumber, attemptNumber });
    const folder = join(this.folder, attemptId);
    return { attemptId, work, scratchFolder: join(folder, "scratch"), outputFolder: join(folder, "output") };
  }

  private async attempt(spec: AttemptSpec): Promise<AttemptResult> {
    const { job, conf, output } = this;
    const definition = withHeldInput((await job.load?.()) ?? job.definition);
    const taskJob = { definition, conf, cache: job.cache, outputFormat: output.format };
    const outcome = await runAttempt(taskJob, spec, { pulse: new Pulse(), setStatus() {} });
    if ("failure" in outcome) throw new TaskFailed({ ...outcome.failure, attemptId: undefined });
    return outcome.result;
  }

  private async keepShuffled(runs: readonly Run[], partition: number): Promise<void> {
    const { key, value } = this.job.definition;
    const source = { compressor: await spillCompressor(this.conf), onBlock() {} };
    const reader = new ByteReader();
    for (const segment of segmentsOf(runs, partition)) {
      const cursor = new RunCursor(segment, source);
      while (cursor.next()) {
        const { memory, keyStart, valueStart, end } = cursor;
        const decodedKey = key.decode(reader.over(memory, keyStart, valueStart), true);
        this.result.shuffled.push([decodedKey, value.decode(reader.over(memory, valueStart, end), true)]);
      }
      cursor.close();
    }
  }
}
