// Runs a job on its sample with one thing changed, and says how the result differs from an earlier one.
import { preview } from "../../base/display.js";
import { Configuration } from "../../conf/configuration.js";
import { jobProperties } from "../../conf/properties/job.js";
import { outputProperties } from "../../conf/properties/output.js";
import type { JobDefinition } from "../../model/definition.js";
import { formatFailure, TaskFailed } from "../../task/failure.js";
import type { HeldSplit } from "../held-input.js";
import type { Pair } from "../held-output.js";
import { runSmallJob } from "../small-job.js";
import { firstDifference, type Records, type Tolerance } from "./compare.js";
import { repeated } from "./repeated-combiner.js";

export interface Subject {
  /** Imports the job's module afresh, as a new worker would. */
  load(): Promise<JobDefinition>;
  readonly conf: Configuration;
  readonly cache: Readonly<Record<string, string>>;
}

/** With none of the optional members: the job's own reducers, no combiner, and one worker for all tasks. */
export interface Way {
  readonly splits: readonly HeldSplit[];
  readonly combiner?: "once" | "repeatedly";
  readonly reduces?: number;
  readonly freshWorkers?: boolean;
  readonly retry?: boolean;
  readonly keepShuffled?: boolean;
}

export interface Trial {
  readonly records: Records;
  readonly shuffled: readonly Pair[];
}

/** A run's records, or how it failed. */
export type Outcome = Trial | string;

export async function runTrial({ load, conf: given, cache }: Subject, way: Way): Promise<Outcome> {
  async function changed(): Promise<JobDefinition> {
    const definition = await load();
    const combiner = way.combiner && definition.combiner;
    return { ...definition, combiner: combiner && way.combiner === "repeatedly" ? repeated(combiner) : combiner };
  }
  const conf = new Configuration(given);
  if (way.reduces) conf.set(jobProperties.reduces.name, String(way.reduces));
  try {
    const job = { ...way, definition: await changed(), conf, cache, load: way.freshWorkers ? changed : undefined };
    const { files, shuffled } = await runSmallJob(job);
    const main = conf.read(outputProperties.baseName);
    return { records: new Map([...files].map(([path, parts]) => [path === main ? "" : path, parts.flat()])), shuffled };
  } catch (error) {
    if (error instanceof TaskFailed) return formatFailure(error.failure);
    throw error;
  }
}

/** Undefined if the two agree. */
export function describeChange(before: Trial, after: Outcome, tolerance: Tolerance): string | undefined {
  if (typeof after === "string") return `The job failed: ${after}`;
  const difference = firstDifference(before.records, after.records, tolerance);
  if (!difference) return undefined;
  const listed = (values: readonly unknown[]): string =>
    values.length === 0
      ? "nothing"
      : values
          .slice(0, 5)
          .map((value) => preview(value))
          .join(", ") + (values.length > 5 ? ", ..." : "");
  return [
    `first differing key: ${preview(difference.key)}${difference.path && ` in ${preview(difference.path)}`}`,
    `before the change:   ${listed(difference.before)}`,
    `after it:            ${listed(difference.after)}`,
  ].join("\n");
}
