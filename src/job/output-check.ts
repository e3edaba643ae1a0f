// Refuses an output folder that the job must not write, before any work is done.
import { accessSync, constants, existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { outputProperties } from "../conf/properties/output.js";
import { fileSystemFor } from "../fs/index.js";
import { contains, isLocal, parentPath, qualify } from "../fs/path.js";
import { checkReplaceable, recoverOutput } from "../runners/pending-output.js";

/** Links are followed, so that two spellings of one folder are seen to be the same. */
function resolved(path: string): string {
  return isLocal(path) && existsSync(path) ? realpathSync.native(path) : path;
}

/** Returns the output's qualified path. `listInputs` is called only if that path exists. */
export async function checkOutput(conf: Configuration, listInputs: () => Promise<readonly string[]>): Promise<string> {
  const given = conf.read(outputProperties.folder);
  if (given === undefined) throw new HowdahError("NO_OUTPUT", "The job has no output folder. Call job.setOutputPath.");
  const path = resolved(qualify(given, conf));
  const fs = await fileSystemFor(path, conf);
  if (isLocal(path) && !existsSync(path)) checkCanCreate(path);
  await recoverOutput(fs, path);
  const existing = await fs.stat(path);
  if (!existing) return path;

  checkNotInOutput(path, "the input", await listInputs());
  if (!existing.isDirectory) {
    throw new HowdahError(
      "OUTPUT_EXISTS",
      `The output ${path} is a file. If it is an input, add the name of a new output folder after it.`,
    );
  }
  if (!conf.read(outputProperties.overwrite)) {
    throw new HowdahError(
      "OUTPUT_EXISTS",
      `The output ${path} already exists. Choose another folder, or replace it with --overwrite.`,
    );
  }
  await checkReplaceable(fs, existing);
  return path;
}

/** Replacing the output would destroy any of `paths` that it holds. */
export function checkNotInOutput(output: string, what: string, paths: readonly string[]): void {
  const held = paths.find((each) => contains(output, each) || contains(output, resolved(each)));
  if (held === undefined) return;
  throw new HowdahError(
    "OUTPUT_HOLDS_INPUT",
    `The output ${output} is or holds ${what} ${held}. Choose another output folder.`,
  );
}

/** Finds what would stop the new folder from being made or moved into place, which is otherwise learnt at the end. */
function checkCanCreate(path: string): void {
  let nearest = path;
  while (!existsSync(nearest) && !isLink(nearest)) nearest = parentPath(nearest);
  const problem = problemWithParent(nearest);
  if (!problem) return;
  throw new HowdahError(
    "BAD_OUTPUT_PATH",
    `The output ${path} cannot be made: ${nearest} is ${problem}. Choose another folder.`,
  );
}

function problemWithParent(path: string): string | undefined {
  if (!existsSync(path)) return "a link to nothing";
  if (!statSync(path).isDirectory()) return "a file";
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch {
    return "a folder that you may not write to";
  }
}

function isLink(path: string): boolean {
  return existsSync(`${parentPath(path)}/`) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
