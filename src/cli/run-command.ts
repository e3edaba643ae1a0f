// `howdah run` and `howdah example`: their arguments. run-file.ts does the work.
import { readdirSync, readFileSync } from "node:fs";
import type { Command } from "commander";
import { UsageError } from "../base/errors.js";
import { packageFile } from "../base/package-files.js";
import type { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import { outputProperties } from "../conf/properties/output.js";
import { yarnProperties } from "../conf/properties/yarn.js";

export interface RunOptions {
  readonly overwrite?: boolean;
  readonly inline?: boolean;
  readonly detach?: boolean;
  readonly dryRun?: boolean;
}

export function addRunCommands(program: Command, conf: Configuration): void {
  async function run(file: string, args: string[], options: RunOptions): Promise<void> {
    if (options.overwrite) conf.set(outputProperties.overwrite.name, "true", "--overwrite");
    if (options.detach) conf.set(yarnProperties.detached.name, "true", "--detach");
    if (options.inline) conf.set(jobProperties.inline.name, "true", "--inline");
    const { runFile } = await import("./run-file.js");
    process.exitCode = await runFile(file, args, conf, options);
  }

  withRunOptions(program.command("run"))
    .description("run a job, or a Tool that drives jobs")
    .usage("[options] JOB IN... OUT")
    .argument("<JOB>", "a .ts or .js file, or a saved bundle; FILE#name picks an export other than the default")
    .argument("[IN...]", "input files, folders and globs, then the output folder; or a Tool's own arguments")
    .action(run);

  withRunOptions(program.command("example"))
    .description("run one of the examples that come with howdah")
    .usage("[options] NAME IN... OUT")
    .argument("<NAME>", "the example")
    .argument("[IN...]", "input files, folders and globs, then the output folder")
    .addHelpText("after", () => `\n${exampleList()}`)
    .showHelpAfterError()
    .action((name: string, args: string[], options: RunOptions) => {
      if (!exampleNames().includes(name)) throw new UsageError(`There is no example "${name}".\n${exampleList()}`);
      return run(exampleFile(name), args, options);
    });
}

function withRunOptions(command: Command): Command {
  return command
    .option("--overwrite", "replace an earlier job's output once this job has succeeded")
    .option("--inline", "run the tasks on the main thread, for a debugger")
    .option("--detach", "on YARN, print the job's ID once it is submitted, and do not wait")
    .option("--dry-run", "print the splits and the plan, and run nothing")
    .allowUnknownOption();
}

function exampleFile(name: string): string {
  return packageFile(`examples/${name}.ts`);
}

function exampleNames(): string[] {
  return readdirSync(packageFile("examples")).flatMap((file) => /^[\w-]+(?=\.ts$)/.exec(file) ?? []);
}

/** Each example's first line says what it does. */
function exampleList(): string {
  const summary = (name: string): string => readFileSync(exampleFile(name), "utf8").split("\n", 1)[0]!.slice(3);
  return ["Examples:", ...exampleNames().map((name) => `  ${name.padEnd(23)}${summary(name)}`)].join("\n");
}
