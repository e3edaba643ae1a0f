// `howdah check`: its arguments. check-file.ts does the work.
import type { Command } from "commander";
import type { Configuration } from "../conf/configuration.js";

export function addCheckCommand(program: Command, conf: Configuration): void {
  program
    .command("check")
    .description("run a job on a sample in several ways, and say what changes its result")
    .argument("<JOB>", "a .ts or .js file, or a saved bundle; FILE#name picks an export other than the default")
    .argument("[IN...]", "input files, folders and globs")
    .action(async (file: string, args: string[]) => {
      const { checkFile } = await import("./check-file.js");
      process.exitCode = await checkFile(file, args, conf);
    });
}
