// Runs what a job file exports: a definition, with paths from the command line, or a Tool.
import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.js";
import { printMessage } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import { type Tool, ToolRunner } from "../conf/tool.js";
import { splitPathList } from "../formats/input-listing.js";
import { Job } from "../index.js";
import { waitForLocalJobs } from "../job/job.js";
import { importJobFile } from "../job/job-code.js";
import type { JobDefinition } from "../model/definition.js";
import { originOf } from "../model/origin.js";
import { describeDryRun } from "./dry-run.js";
import { killJobsOnSignal } from "./interrupt.js";
import type { RunOptions } from "./run-command.js";

/** Returns the exit status. */
export async function runFile(file: string, args: string[], conf: Configuration, options: RunOptions): Promise<number> {
  const exported = await loadExport(file, conf);
  if (isDefinition(exported)) {
    const job = jobWithPaths(exported, args, conf);
    if (options.detach && !options.dryRun) return killJobsOnSignal(() => detach(job));
    if (!options.dryRun) return killJobsOnSignal(async () => ((await job.waitForCompletion(true)) ? 0 : 1));
    process.stdout.write(describeDryRun(await job.dryRun(), job));
    return 0;
  }
  if (options.dryRun) throw new UsageError("--dry-run needs a job definition. A Tool can call job.dryRun() itself.");
  if (options.detach) throw new UsageError("--detach needs a job definition. A Tool can call job.submit() itself.");
  const tool = typeof exported === "function" ? new exported() : exported;
  return killJobsOnSignal(async () => {
    const status = await ToolRunner.run(conf, tool, ["--", ...args]);
    return (await waitForLocalJobs()) ? status : status || 1;
  });
}

async function detach(job: Job): Promise<number> {
  if (job.getConfiguration().read(clientProperties.framework) === "local") {
    throw new UsageError("--detach needs a cluster, because a local job ends with its process.");
  }
  const { jobId, state, trackingUrl } = await job.submit();
  if (state === "KILLED") return 1;
  process.stdout.write(`${jobId}\n`);
  printMessage(`Follow it at ${trackingUrl} or with: howdah job status ${jobId}\n`);
  return 0;
}

export function isDefinition(value: unknown): value is JobDefinition {
  return originOf(value) !== undefined;
}

function isTool(value: unknown): value is Tool | (new () => Tool) {
  const methods = (typeof value === "function" ? value.prototype : value) as Partial<Tool> | undefined;
  return typeof methods?.setConf === "function";
}

function isRunnable(value: unknown): value is JobDefinition | Tool | (new () => Tool) {
  return isDefinition(value) || isTool(value);
}

/** `target` is FILE or FILE#name. */
export async function loadExport(
  target: string,
  conf?: Configuration,
): Promise<JobDefinition | Tool | (new () => Tool)> {
  const [, file = target, name = "default"] = (existsSync(target) ? null : /^(.+)#([\w$]+)$/.exec(target)) ?? [];
  const module = await importJobFile(file, conf);
  // A CommonJS module's exports are all under `default`.
  const isCommon = typeof module.default === "object" && !isRunnable(module.default);
  const exports = isCommon ? { ...module, ...(module.default as object) } : module;
  const exported = exports[name];
  if (isRunnable(exported)) return exported;
  const choices = Object.keys(exports).filter((each) => isRunnable(exports[each]));
  const cure =
    choices.length > 0
      ? `Name one of: ${choices.map((each) => `${file}#${each}`).join(", ")}`
      : "Write `export default defineJob({ ... })`.";
  throw new UsageError(`The ${name} export of ${file} is not a job definition or a Tool. ${cure}`);
}

/** `args` is IN... OUT. For a job with several `inputs`, each IN is name=PATH. */
function jobWithPaths(definition: JobDefinition, args: readonly string[], conf: Configuration): Job {
  const unknown = args.find((arg) => arg.startsWith("-") && !existsSync(arg));
  if (unknown === "-")
    throw new UsageError("A job reads and writes files, not stdin or stdout. Give a path in place of -.");
  if (unknown) throw new UsageError(`Unknown option ${unknown}. See howdah run --help.`);
  if (args.length < (definition.input?.generated ? 1 : 2)) {
    throw new UsageError("Give the input and the output folder: howdah run JOB IN... OUT");
  }
  const job = new Job(definition, conf).setOutputPath(args.at(-1)!);
  for (const { name, paths } of inputArguments(definition, args.slice(0, -1))) job.addInputPaths(paths, name);
  return job;
}

/** Each IN as its paths, with the name of its input if the job has several. */
export function inputArguments(
  definition: JobDefinition,
  args: readonly string[],
): { name?: string; paths: string[] }[] {
  const pathsIn = (list: string): string[] => (existsSync(list) ? [list] : splitPathList(list));
  if (!definition.inputs) return [{ paths: args.flatMap(pathsIn) }];
  return args.map((arg) => {
    const [, name, list = arg] = /^([^=/]+)=(.*)$/s.exec(arg) ?? [];
    return { name, paths: pathsIn(list) };
  });
}
