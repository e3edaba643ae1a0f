// Finds the bundle from which tasks can import a definition, as setJarByClass finds the jar.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { HowdahError } from "../base/errors.js";
import type { JobDefinition } from "../model/definition.js";
import { originOf } from "../model/origin.js";
import { probeBundle } from "../runners/local/threads.js";
import { formatFailure } from "../task/failure.js";
import { importBundle } from "../task/task-job.js";
import { defaultJobName, MAIN_MODULE, writeBundle } from "./bundler.js";
import { newWorkFolder } from "./work-folder.js";

export interface JobCode {
  /** On this machine, until the process exits. */
  readonly folder: string;
  readonly main: string;
  /** Which of the definitions that the main module makes. */
  readonly ordinal: number;
}

interface Bundle {
  readonly folder: string;
  readonly name: string;
  /** The definitions that a module makes are those from `first` up to `end`, among all that its bundle makes. */
  readonly first: number;
  readonly end: number;
}

/** By the file that definitions name as their origin: a source module, or a bundle that was imported here. */
const bundles = new Map<string, Promise<Bundle>>();

/** Bundles a job file and imports it. Tasks then import the same bundle. */
export async function importJobFile(file: string): Promise<Record<string, unknown>> {
  if (!existsSync(file))
    throw new HowdahError("FILE_NOT_FOUND", `The job file ${file} does not exist. Check the path.`);
  const folder = newWorkFolder();
  await writeBundle(realpathSync(file), folder);
  const main = join(folder, MAIN_MODULE);
  const { exports, definitions } = await importBundle(main);
  bundles.set(main, Promise.resolve({ folder, name: defaultJobName(file), first: 0, end: definitions.length }));
  return exports;
}

async function bundleAndProbe(file: string): Promise<Bundle> {
  const folder = newWorkFolder();
  await writeBundle(realpathSync(file), folder);
  const probed = await probeBundle(join(folder, MAIN_MODULE));
  if ("first" in probed) return { folder, name: defaultJobName(file), ...probed };
  throw new HowdahError(
    "JOB_NOT_IMPORTABLE",
    `Tasks import ${file} to get the job, and that fails. Move defineJob to a module that does nothing else.\n` +
      formatFailure(probed.failure),
  );
}

export async function codeOf(definition: JobDefinition): Promise<JobCode & { readonly fileName: string }> {
  const { file, ordinal = 0 } = originOf(definition) ?? {};
  if (file !== undefined && existsSync(file)) {
    if (!bundles.has(file)) bundles.set(file, bundleAndProbe(file));
    const { folder, name, first, end } = await bundles.get(file)!;
    if (first + ordinal < end) return { folder, main: MAIN_MODULE, ordinal: first + ordinal, fileName: name };
  }
  throw new HowdahError(
    "JOB_NOT_IMPORTABLE",
    "Tasks cannot import this job, because it was not defined while a module loaded. Write " +
      "`export default defineJob(...)` at the top level of a file. Closures do not travel: pass parameters " +
      "through the configuration, and read them from context.conf.",
  );
}
