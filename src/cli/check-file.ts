// Checks the job that a file exports, and prints what was found.
import { plural } from "../base/display.js";
import { UsageError } from "../base/errors.js";
import { printMessage } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { addInputPaths } from "../formats/input-listing.js";
import { qualify } from "../fs/path.js";
import { JobInputs } from "../job/job-inputs.js";
import type { JobDefinition } from "../model/definition.js";
import { formatFailure, TaskFailed } from "../task/failure.js";
import { checkJob, type Report } from "../testing/check/check-job.js";
import { inputArguments, isDefinition, loadExport } from "./run-file.js";

/** Returns the exit status. */
export async function checkFile(file: string, args: readonly string[], conf: Configuration): Promise<number> {
  const definition = await loadExport(file, conf);
  if (!isDefinition(definition)) {
    throw new UsageError(`${file} exports a Tool. Export each job that it runs, and check them as ${file}#name.`);
  }
  if (args.length === 0 && !definition.input?.generated) throw new UsageError("Give the input: howdah check JOB IN...");
  conf.applyJobDefaults(definition.conf ?? {}, "the job's definition");
  try {
    const report = await checkJob(definition, conf, inputsOf(definition, args, conf));
    const failures = report.findings.filter(({ verdict }) => verdict === "failed").length;
    process.stdout.write(describe(report, failures));
    return failures > 0 ? 1 : 0;
  } catch (error) {
    if (!(error instanceof TaskFailed)) throw error;
    printMessage(`error: ${formatFailure(error.failure)}\n`);
    return 1;
  }
}

function inputsOf(definition: JobDefinition, args: readonly string[], conf: Configuration): JobInputs {
  const named = new Map<string, string[]>();
  for (const { name, paths } of inputArguments(definition, args)) {
    if (name === undefined) addInputPaths(conf, paths);
    else named.set(name, [...(named.get(name) ?? []), ...paths.map((path) => qualify(path, conf))]);
  }
  return new JobInputs(definition, conf, named);
}

function describe({ records, isWholeInput, findings }: Report, failures: number): string {
  const lines = findings.flatMap(({ title, verdict, detail }) => [
    `  ${(verdict === "failed" ? "FAILED" : verdict).padEnd(9)}${title}`,
    ...(detail?.split("\n").map((line) => " ".repeat(13) + line) ?? []),
  ]);
  const heading = `Checked on ${isWholeInput ? "the whole input," : "a sample of"} ${plural(records, "record")}:`;
  return `${[heading, ...lines, failures > 0 ? `${plural(failures, "check")} failed.` : "The job passed."].join("\n")}\n`;
}
