// `readOutput`: a finished job's output as typed records. Each output format says how to read its own files.
import { HowdahError } from "../base/errors.js";
import { jobProperties } from "../conf/properties/job.js";
import { outputProperties } from "../conf/properties/output.js";
import { textOutput } from "../formats/text-output.js";
import type { FileStatus } from "../fs/file-system.js";
import { fileSystemFor } from "../fs/index.js";
import { baseName, joinPath, parentPath, qualify } from "../fs/path.js";
import type { Job } from "../job/job.js";
import { CounterGroup } from "../model/counters.js";
import type { JobDefinition } from "../model/definition.js";
import type { NamedOutput } from "../model/named-output.js";
import { checkOutputPath } from "../task/outputs.js";

type Writing<K, V> = JobDefinition<unknown, unknown, unknown, unknown, K, V>;

/** What the job gave to `context.write`, part after part; or with `path`, what it gave to `writeTo(path, ...)`. */
export function readOutput<K, V>(job: Job<Writing<K, V>>, path?: string): AsyncIterable<[key: K, value: V]>;
/** What the job gave to `writeTo(output, ..., path)`. */
export function readOutput<K, V>(job: Job, output: NamedOutput<K, V>, path?: string): AsyncIterable<[key: K, value: V]>;
export async function* readOutput(job: Job, target?: string | NamedOutput, path?: string): AsyncIterable<unknown> {
  if (job.state === "DEFINE" || !job.isSuccessful()) {
    throw new HowdahError(
      "JOB_STATE",
      "readOutput needs a job that has succeeded. Check what waitForCompletion gives.",
    );
  }
  const conf = job.getConfiguration();
  const named = typeof target === "object" ? { ...target, name: path ?? target.name } : mainOutput(job, target);
  const { name, key: keyType, value: valueType, output = textOutput() } = named;
  if (!output.readBack) {
    throw new HowdahError("NO_READ_BACK", "The job's output format has no `readBack`. Use sequenceFileOutput().");
  }
  checkOutputPath(name);
  const files = await filesOf(job, name);
  const read = await output.readBack({ conf, keyType, valueType, files, records: recordCount(job, name) });
  for (const file of files) for await (const records of read(file)) yield* records;
}

function mainOutput(job: Job, path: string | undefined): NamedOutput {
  const { key, value, outputKey, outputValue, output } = job.definition;
  if (job.getNumReduceTasks() === 0 && (key.name !== outputKey.name || value.name !== outputValue.name)) {
    throw new HowdahError(
      "WRONG_TYPE",
      `With ${jobProperties.reduces.name}=0, the job wrote \`key\` and \`value\`, not its output types. Give it reducers.`,
    );
  }
  const name = path ?? job.getConfiguration().read(outputProperties.baseName);
  return { name, key: outputKey, value: outputValue, output };
}

/** In the order of their tasks. */
async function filesOf(job: Job, name: string): Promise<FileStatus[]> {
  const conf = job.getConfiguration();
  const folder = qualify(conf.read(outputProperties.folder)!, conf);
  const fs = await fileSystemFor(folder, conf);
  if (!(await fs.stat(folder))) {
    throw new HowdahError(
      "OUTPUT_REMOVED",
      `The job's output ${folder} is gone. Under JobControl, read it inside \`run\`, and call keep() on its job.`,
    );
  }
  const stem = joinPath(folder, name);
  const entries = (await fs.stat(parentPath(stem))) ? await fs.list(parentPath(stem)) : [];
  const isPart = (file: string): boolean => file.replace(/-[mr]-\d{5,}(\.[^-]*)?$/, "/") === `${baseName(stem)}/`;
  return entries.filter(({ path, isDirectory }) => !isDirectory && isPart(baseName(path)));
}

function recordCount(job: Job, name: string): number | undefined {
  const conf = job.getConfiguration();
  const counters = job.getCounters();
  const counted = counters.get(CounterGroup.multipleOutputs, name);
  if (name !== conf.read(outputProperties.baseName))
    return conf.read(outputProperties.countPerOutput) ? counted : undefined;
  const written = job.getNumReduceTasks() > 0 ? "REDUCE_OUTPUT_RECORDS" : "MAP_OUTPUT_RECORDS";
  return counted + counters.get(CounterGroup.task, written);
}
