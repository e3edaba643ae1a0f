// `howdah/testing`: runs a mapper, a reducer or a whole job in the test's own process, through the real task code.
import { join } from "node:path";
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import { outputProperties } from "../conf/properties/output.js";
import { withWorkFolder } from "../job/work-folder.js";
import type { Counters } from "../model/counters.js";
import type { JobDefinition } from "../model/definition.js";
import type { BadRecord } from "../model/input-format.js";
import { originOf } from "../model/origin.js";
import { formatFailure, TaskFailed } from "../task/failure.js";
import type { Pair } from "./held-output.js";
import { runSmallJob } from "./small-job.js";
import { type FileContent, type InputFor, splitsFor, writeFile } from "./test-input.js";

export interface TestOptions {
  /** Properties, as -D would set them. The machine's own configuration files are not read. */
  readonly conf?: Readonly<Record<string, string | number | boolean>>;
  /** The content of what `context.cacheFile` finds, by name. "model/part-0" is a file in the folder "model". */
  readonly files?: Readonly<Record<string, FileContent>>;
  /** The name of the input's file, in which `context.inputFile` ends. "input" if left out. */
  readonly inputFile?: string;
}

export interface TestResult<K, V> {
  /** What `context.write` put out: the parts, end to end. */
  readonly output: Pair<K, V>[];
  /** The same, for each reducer. */
  readonly parts: Pair<K, V>[][];
  /** What `context.writeTo` put out, by the output's name or by path. */
  readonly outputs: Record<string, Pair[]>;
  /** The records that were set aside under howdah.bad.records.max. */
  readonly rejected: BadRecord[];
  readonly counters: Counters;
}

/** Maps, combines, partitions, sorts, groups and reduces. */
export async function runJob<KI, VI, K, V, KO, VO, Formats>(
  definition: JobDefinition<KI, VI, K, V, KO, VO, Formats>,
  input: NoInfer<InputFor<KI, VI, Formats>>,
  options: TestOptions = {},
): Promise<TestResult<KO, VO>> {
  return run(checked(definition), input, options);
}

/** The output is what the mapper wrote, in the order in which it wrote it. */
export async function runMapper<KI, VI, K, V, KO, VO, Formats>(
  definition: JobDefinition<KI, VI, K, V, KO, VO, Formats>,
  input: NoInfer<InputFor<KI, VI, Formats>>,
  options: TestOptions = {},
): Promise<TestResult<K, V>> {
  const conf = { ...options.conf, [jobProperties.reduces.name]: 0 };
  return run({ ...checked(definition), output: undefined }, input, { ...options, conf });
}

/** The groups pass through the shuffle, so the reducer gets them in the job's own order and grouping. */
export async function runReducer<KI, VI, K, V, KO, VO, Formats>(
  definition: JobDefinition<KI, VI, K, V, KO, VO, Formats>,
  groups: NoInfer<readonly (readonly [key: K, values: readonly V[]])[]>,
  options: TestOptions = {},
): Promise<TestResult<KO, VO>> {
  if (!Array.isArray(groups) || !groups.every((group) => Array.isArray(group?.[1]))) {
    throw new HowdahError("BAD_TEST_INPUT", `runReducer takes [key, [values]] pairs, but got ${preview(groups)}.`);
  }
  const pairs = groups.flatMap(([key, values]) => values.map((value: V) => [key, value]));
  return run({ ...checked(definition), inputs: undefined, mapper: undefined, combiner: undefined }, pairs, options);
}

function checked(definition: JobDefinition): JobDefinition {
  if (originOf(definition)) return definition;
  throw new HowdahError("BAD_JOB", `howdah/testing takes the result of defineJob, but got ${preview(definition)}.`);
}

async function run<K, V>(definition: JobDefinition, input: unknown, options: TestOptions): Promise<TestResult<K, V>> {
  const conf = new Configuration(false);
  conf.applyJobDefaults(definition.conf ?? {}, "the job's definition");
  for (const [name, value] of Object.entries(options.conf ?? {})) conf.set(name, String(value), "the test");
  const { files, rejected, counters } = await withWorkFolder(async (folder) => {
    const cache = writeCache(join(folder, "cache"), options.files ?? {});
    const place = { folder: join(folder, "input"), fileName: options.inputFile ?? "input", conf };
    return runSmallJob({ definition, conf, cache, splits: await splitsFor(definition, input, place) });
  }).catch((error) => {
    throw error instanceof TaskFailed ? new HowdahError(error.failure.code, formatFailure(error.failure)) : error;
  });
  const main = conf.read(outputProperties.baseName);
  const parts = (files.get(main) ?? []) as Pair<K, V>[][];
  files.delete(main);
  const outputs = Object.fromEntries([...files].map(([path, others]) => [path, others.flat()]));
  return { output: parts.flat(), parts, outputs, rejected, counters };
}

function writeCache(folder: string, files: Readonly<Record<string, FileContent>>): Record<string, string> {
  for (const [path, content] of Object.entries(files)) writeFile(join(folder, path), content);
  const names = Object.keys(files).map((path) => path.split("/")[0]!);
  return Object.fromEntries(names.map((name) => [name, join(folder, name)]));
}
