// Refuses an output folder that the job must not write, before any work is done.
import { existsSync, realpathSync } from "node:fs";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { outputProperties } from "../conf/properties/output.js";
import { fileSystemFor } from "../fs/index.js";
import { contains, isLocal, qualify } from "../fs/path.js";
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
  await recoverOutput(fs, path);
  const existing = await fs.stat(path);
  if (!existing) return path;

  const input = (await listInputs()).find((each) => contains(path, each) || contains(path, resolved(each)));
  if (input !== undefined) {
    throw new HowdahError(
      "OUTPUT_HOLDS_INPUT",
      `The output ${path} is or holds the input ${input}. Choose another output folder.`,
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
