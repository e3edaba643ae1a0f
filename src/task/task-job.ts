// A job as its tasks see it, and how a task's thread gets hold of it.
import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { HowdahError } from "../base/errors.js";
import { Configuration } from "../conf/configuration.js";
import type { JobDefinition } from "../model/definition.js";
import { definitionsMadeBy } from "../model/origin.js";
import type { OutputFormat } from "../model/output-format.js";
import { setBundleGlobals } from "./bundle-globals.js";

/** Plain data, which a runner sends to each thread or container once. */
export interface TaskJobSpec {
  /** The local path of the bundle's main module. */
  readonly module: string;
  /** Which of the definitions that the module makes. */
  readonly ordinal: number;
  readonly conf: Readonly<Record<string, string>>;
  /** Local paths by cache name. */
  readonly cache: Readonly<Record<string, string>>;
}

export interface TaskJob {
  readonly definition: JobDefinition;
  readonly conf: Configuration;
  readonly cache: Readonly<Record<string, string>>;
  /** Takes the place of every output's own format, for a caller that wants the records rather than files. */
  readonly outputFormat?: OutputFormat;
}

let inTask = false;

/** True on a thread that imports job modules in order to run their tasks. */
export function isTaskThread(): boolean {
  return inTask;
}

export function becomeTaskThread(): void {
  inTask = true;
  // The user's frame can lie a dozen below the type that refuses a value.
  Error.stackTraceLimit = 30;
}

export interface ImportedBundle {
  readonly exports: Record<string, unknown>;
  readonly definitions: readonly object[];
}

/** Imports a bundle's main module, with stack traces that point into its sources. */
export async function importBundle(module: string): Promise<ImportedBundle> {
  const file = realpathSync(module);
  setBundleGlobals();
  process.setSourceMapsEnabled(true);
  const exports = await import(pathToFileURL(file).href);
  return { exports, definitions: definitionsMadeBy(file) };
}

export async function loadTaskJob({ module, ordinal, conf, cache }: TaskJobSpec): Promise<TaskJob> {
  const definition = (await importBundle(module)).definitions[ordinal];
  if (!definition) {
    throw new HowdahError(
      "JOB_NOT_IMPORTABLE",
      "Importing the job's module in a task did not define the job. Call defineJob at the top level, unconditionally.",
    );
  }
  return { definition: definition as JobDefinition, conf: Configuration.fromSnapshot(conf), cache };
}
