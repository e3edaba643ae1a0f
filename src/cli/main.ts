// The `howdah` command: takes out the generic options, picks a subcommand, and turns errors into exit statuses.
import { readFileSync } from "node:fs";
import type { Worker } from "node:worker_threads";
import { UsageError } from "../base/errors.js";
import { printMessage } from "../base/log.js";
import { packageFile } from "../base/package-files.js";
import { Configuration } from "../conf/configuration.js";
import { GENERIC_OPTIONS_HELP, GenericOptionsParser } from "../conf/generic-options.js";
import { keepSpareThread } from "../runners/threads/start.js";
import { describeFailure, formatFailure } from "../task/failure.js";
import { addBundleCommand } from "./bundle-command.js";
import { addCheckCommand } from "./check-command.js";
import { Command, CommanderError } from "./commander.js";
import { addConfCommand } from "./conf-command.js";
import { addFsCommand } from "./fs-command.js";
import { addJobCommand } from "./job-command.js";
import { addRunCommands } from "./run-command.js";
import { addStreamingCommand } from "./streaming-command.js";
import { addUiCommand } from "./ui-command.js";

const COMMANDS = [
  addRunCommands,
  addCheckCommand,
  addStreamingCommand,
  addBundleCommand,
  addConfCommand,
  addFsCommand,
  addJobCommand,
  addUiCommand,
];

async function runCommand(args: readonly string[]): Promise<void> {
  const conf = new Configuration();
  const { unparsedArgs } = new GenericOptionsParser(conf, args);
  const program = new Command("howdah")
    .description("Hadoop MapReduce for TypeScript, on this machine or on a YARN cluster")
    .version(JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version)
    .addHelpText("afterAll", `\n${GENERIC_OPTIONS_HELP.trimEnd()}`)
    .enablePositionalOptions()
    .exitOverride();
  for (const addCommand of COMMANDS) addCommand(program, conf);
  await program.parseAsync(unparsedArgs, { from: "user" });
}

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const failure = describeFailure(error);
  const frames = failure.frames.filter((frame) => !frame.includes("/node_modules/commander/"));
  printMessage(`error: ${formatFailure({ ...failure, frames })}\n`);
  return error instanceof UsageError ? 2 : 1;
}

export async function main(args: readonly string[], spare: Worker | undefined): Promise<void> {
  if (spare) keepSpareThread(spare);
  // A reader such as `head` may stop early, which is no fault.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    process.exit(error.code === "EPIPE" ? 0 : exitStatusOf(error));
  });
  await runCommand(args).catch((error) => {
    process.exitCode = exitStatusOf(error);
  });
  // A job file may have opened a connection or set a timer, and that must not keep the command from ending.
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}
