// The client's side of `totalOrder`: finds the cut points, in a given file or by sampling the job's keys.
import { join } from "node:path";
import { ByteWriter } from "../base/byte-writer.js";
import { KB, plural, preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { warn } from "../base/log.js";
import { Configuration } from "../conf/configuration.js";
import { inputProperties } from "../conf/properties/input.js";
import { jobProperties } from "../conf/properties/job.js";
import { patternProperties } from "../conf/properties/patterns.js";
import { readSequenceFile } from "../formats/sequence-file/input.js";
import { fileSystemFor } from "../fs/index.js";
import { qualify } from "../fs/path.js";
import type { JobDefinition } from "../model/definition.js";
import { formatAttemptId, parseJobId } from "../model/ids.js";
import { type LocalPlan, localPool } from "../runners/local/local-pool.js";
import { formatCutPoints, KeyComparison } from "../task/cut-points.js";
import { formatFailure } from "../task/failure.js";
import { Keys } from "../task/keys.js";
import type { MapSplit } from "../task/work.js";
import type { JobInputs } from "./job-inputs.js";

/** Sorted input can be cut only where it was sampled, so there are many more stretches than reducers. */
const STRETCHES = { least: 100, perReducer: 10, most: 5000 };
const MIN_STRETCH_BYTES = 4 * KB;

/** The cut points in Hadoop's partition file, if the job names one. */
export async function givenCutPoints(definition: JobDefinition, conf: Configuration): Promise<string | undefined> {
  const { partitionFile } = patternProperties;
  const given = conf.read(partitionFile);
  if (given === undefined) return undefined;
  const path = qualify(given, conf);
  const refuse = (problem: string): never => {
    throw new HowdahError("BAD_PARTITION_FILE", `${partitionFile.name} names ${path}, which ${problem}`);
  };
  if (!(await (await fileSystemFor(path, conf)).stat(path))) refuse("does not exist. Check the path.");

  const keys = new Keys(definition, conf.read(jobProperties.reduces));
  const encoded: Buffer[] = [];
  for await (const batch of (await readSequenceFile(path, conf, { key: definition.key })).batches) {
    for (const key of Array.from(batch.keys)) {
      const out = new ByteWriter();
      keys.type.encode(key, out, true);
      encoded.push(out.written());
    }
    if (encoded.length >= keys.partitions) break;
  }
  if (encoded.length !== keys.partitions - 1) {
    const needed = `${plural(keys.partitions, "reducer")} need${keys.partitions === 1 ? "s" : ""} ${keys.partitions - 1}`;
    const amount = encoded.length < keys.partitions ? "few" : "many";
    refuse(`holds too ${amount} keys: ${needed}. Change the file, or ${jobProperties.reduces.name}.`);
  }
  const comparison = new KeyComparison(keys);
  const cuts = comparison.keep(encoded);
  const stray = cuts.find((cut, i) => i > 0 && comparison.compare(cuts[i - 1]!, cut) >= 0);
  if (!stray) return formatCutPoints(cuts);
  const key = preview(keys.decode(stray.memory, stray.start, stray.end));
  return refuse(`is out of order at the key ${key}. Sort the keys as the job does, and repeat none.`);
}

/** Any cut points give sorted output, so a sample that fails costs only balance: the tasks decide whether the job fails. */
export async function sampledCutPoints(plan: LocalPlan, inputs: JobInputs, killed: AbortSignal): Promise<string> {
  const { conf, stagingFolder } = plan;
  const work = { kind: "map", splits: await chooseStretches(inputs, conf), sample: true } as const;
  const attemptId = formatAttemptId({ ...parseJobId(plan.jobId), taskType: "MAP", taskNumber: 0, attemptNumber: 0 });
  const spec = { attemptId, work, scratchFolder: stagingFolder, outputFolder: stagingFolder };
  const pool = await localPool(plan, () => {});
  const outcome = await pool
    .run({ spec, logFile: join(stagingFolder, "log"), echo: false }, { started() {}, status() {} }, killed)
    .finally(() => pool.close());
  if ("result" in outcome) return outcome.result.cutPoints!;
  const failure = formatFailure({ ...outcome.failure, attemptId: undefined });
  warn(`The keys could not be sampled for totalOrder, so the first reducer gets them all: ${failure}`);
  return "";
}

/**
 * Has the formats cut the input finely, and picks the splits under evenly spaced bytes. One that could not be cut,
 * such as a gzip file, is picked as often as its size deserves.
 */
async function chooseStretches(inputs: JobInputs, conf: Configuration): Promise<MapSplit[]> {
  const { least, perReducer, most } = STRETCHES;
  const count = Math.min(Math.max(least, perReducer * conf.read(jobProperties.reduces)), most);
  const fine = new Configuration(conf);
  const size = Math.max(Math.ceil(totalLength(await inputs.files()) / count), MIN_STRETCH_BYTES);
  fine.setInt(inputProperties.minSplitBytes.name, 1);
  fine.set(inputProperties.maxSplitBytes.name, String(size));
  const splits = await inputs.splits(fine);
  const step = totalLength(splits) / count;
  const stretches: MapSplit[] = [];
  let end = 0;
  for (const split of splits) {
    end += split.length;
    while ((stretches.length + 0.5) * step < end) stretches.push(split);
  }
  return stretches;
}

function totalLength(parts: readonly { readonly length: number }[]): number {
  return parts.reduce((total, { length }) => total + length, 0);
}
