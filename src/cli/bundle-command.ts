// `howdah bundle`: saves a job as one file that `howdah run` takes on any machine.
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { formatBytes } from "../base/display.js";
import { UsageError } from "../base/errors.js";
import { printMessage } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import { fileSystemFor } from "../fs/index.js";

export function addBundleCommand(program: Command, conf: Configuration): void {
  program
    .command("bundle")
    .description("save a job, its imports, its resources and its -libjars as one file")
    .argument("<JOB>", "a .ts or .js file")
    .requiredOption("-o, --output <FILE>", "the file to write, such as job.tgz")
    .action((file: string, { output }: { output: string }) => saveBundle(file, resolve(output), conf));
}

async function saveBundle(file: string, output: string, conf: Configuration): Promise<void> {
  if (conf.read(clientProperties.files).length + conf.read(clientProperties.archives).length > 0) {
    throw new UsageError("A bundle holds no -files or -archives. Give them to howdah run.");
  }
  // The name of a source file is most likely a slip, which would destroy that file.
  if (/\.[cm]?[jt]sx?$/.test(output) || (existsSync(output) && !statSync(output).isFile())) {
    throw new UsageError(`A bundle is an archive, so it cannot be saved as ${output}. Choose a name such as job.tgz.`);
  }
  // A bundle refers to the public names, which this makes known.
  await import("../index.js");
  const { bundleOf } = await import("../job/job-code.js");
  const { packBundle } = await import("../job/bundle/portable.js");
  const fs = await fileSystemFor(output, conf);
  const partial = `${output}.${process.pid}.part`;
  try {
    await packBundle(await bundleOf(file, conf), (chunks) => fs.write(partial, chunks));
    renameSync(partial, output);
  } finally {
    rmSync(partial, { force: true });
  }
  printMessage(`Saved ${output} (${formatBytes(statSync(output).size)})\n`);
}
