// Finds the bundle from which tasks can import a definition, as setJarByClass finds the jar.
import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { HowdahError } from "../base/errors.js";
import { Configuration } from "../conf/configuration.js";
import type { JobDefinition } from "../model/definition.js";
import { originOf } from "../model/origin.js";
import { probeBundle } from "../runners/threads/start.js";
import { formatFailure } from "../task/failure.js";
import { importBundle } from "../task/task-job.js";
import { type Bundle, MAIN_MODULE, makeBundle } from "./bundle/bundler.js";
import { fileAtLine } from "./bundle/modules.js";
import { libjars, type Packages } from "./bundle/packages.js";

export interface JobCode {
  readonly bundle: Bundle;
  /** Which of the definitions that importing the bundle makes. */
  readonly ordinal: number;
}

interface ModuleCode {
  readonly bundle: Bundle;
  /** For each definition that a module makes, its place among all that the bundle makes. */
  readonly ordinals: readonly number[];
}

/** Bundles that were imported here, by main module, which their definitions name as their origin. */
const imported = new Map<string, ModuleCode>();
/** By source module and -libjars. */
const probed = new Map<string, Promise<ModuleCode>>();

/** Bundles a job file, or opens a saved bundle. */
export async function bundleOf(file: string, conf: Configuration): Promise<Bundle> {
  if (!existsSync(file) || !statSync(file).isFile()) {
    const problem = existsSync(file) ? "is not a file" : "does not exist";
    throw new HowdahError("FILE_NOT_FOUND", `The job file ${file} ${problem}. Check the path.`);
  }
  const path = realpathSync(file);
  if (isGzip(path)) return (await import("./bundle/portable.js")).openBundle(path, conf);
  return makeBundle(path, libjars(conf));
}

function isGzip(path: string): boolean {
  const start = Buffer.alloc(2);
  const file = openSync(path, "r");
  readSync(file, start);
  closeSync(file);
  return start.readUint16BE() === 0x1f8b;
}

/** Imports the bundle of a job file, and gives its exports. Tasks then import the same bundle. */
export async function importJobFile(file: string, conf = new Configuration(false)): Promise<Record<string, unknown>> {
  const bundle = await bundleOf(file, conf);
  const main = join(bundle.folder, MAIN_MODULE);
  // Until it has loaded, tasks could import nothing from it: they would run its driver too.
  imported.set(main, { bundle, ordinals: [] });
  const { exports, definitions } = await importBundle(main);
  imported.set(main, { bundle, ordinals: [...definitions.keys()] });
  return exports;
}

export async function codeOf(definition: JobDefinition, conf = new Configuration(false)): Promise<JobCode> {
  const { file, ordinal = 0 } = originOf(definition) ?? {};
  if (file !== undefined && existsSync(file) && !isEngineFile(file)) {
    const { bundle, ordinals } = await moduleCode(file, libjars(conf));
    if (ordinal < ordinals.length) return { bundle, ordinal: ordinals[ordinal]! };
  }
  throw new HowdahError(
    "JOB_NOT_IMPORTABLE",
    "Tasks cannot import this job. Write `export default defineJob(...)` at the top level of a file, and submit it " +
      "from a Tool's `run` or from another module. Closures do not travel: pass parameters through the " +
      "configuration, and read them from context.conf.",
  );
}

/** A definition made in a Tool's `run` has no top level on its stack but that of the command. */
function isEngineFile(file: string): boolean {
  return dirname(file) === dirname(fileURLToPath(import.meta.url));
}

async function moduleCode(file: string, packages: Packages): Promise<ModuleCode> {
  const known = imported.get(file);
  if (known) return withPackages(known, packages);
  const key = JSON.stringify([file, ...packages]);
  if (!probed.has(key)) {
    const code = bundleAndProbe(realpathSync(file), packages);
    probed.set(key, code);
    // After a missing package has been installed, the job can be submitted again.
    code.catch(() => probed.delete(key));
  }
  return probed.get(key)!;
}

/** A Tool names more packages only after its bundle has been made. */
async function withPackages(code: ModuleCode, packages: Packages): Promise<ModuleCode> {
  const { folder, sources } = code.bundle;
  const isShipped = ([name, path]: [string, string]): boolean =>
    sources ? sources.shipped.get(name) === path : existsSync(join(folder, "node_modules", name));
  const [missing] = [...packages].find((each) => !isShipped(each)) ?? [];
  if (missing === undefined || code.ordinals.length === 0) return code;
  if (!sources) {
    throw new HowdahError("BAD_LIBJAR", `The saved bundle lacks the package ${missing}. Make it again with -libjars.`);
  }
  const bundle = await makeBundle(sources.entry, new Map([...sources.shipped, ...packages]));
  if ((await definitionLines(bundle)).length === code.ordinals.length) return { ...code, bundle };
  throw new HowdahError("BAD_LIBJAR", "A package that defines jobs must be named with -libjars, before the Tool runs.");
}

async function bundleAndProbe(file: string, packages: Packages): Promise<ModuleCode> {
  const bundle = await makeBundle(file, packages);
  const lines = await definitionLines(bundle);
  return {
    bundle,
    ordinals: lines.flatMap((line, i) => (fileAtLine(bundle.sources!.sections, line) === file ? i : [])),
  };
}

async function definitionLines({ folder, sources }: Bundle): Promise<readonly number[]> {
  const result = await probeBundle(join(folder, MAIN_MODULE));
  if ("lines" in result) return result.lines;
  throw new HowdahError(
    "JOB_NOT_IMPORTABLE",
    `Tasks import ${sources!.entry} to get the job, and that fails. Move defineJob to the top level of a module ` +
      `that does nothing else.\n${formatFailure(result.failure)}`,
  );
}
