// `howdah check` without its terminal: prepares the job, sizes the sample, and runs the checks.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { HowdahError } from "../../base/errors.js";
import { checkProperties } from "../../conf/check.js";
import type { Configuration } from "../../conf/configuration.js";
import type { JobInputs } from "../../job/job-inputs.js";
import { checkSideFiles, stageSideFiles } from "../../job/side-files.js";
import { Staging } from "../../job/staging.js";
import { newWorkFolder } from "../../job/work-folder.js";
import type { JobDefinition } from "../../model/definition.js";
import { definitionsMadeBy, originOf } from "../../model/origin.js";
import { localizeCache } from "../../runners/local/localize-cache.js";
import { captureOutput } from "../../task/attempt-log.js";
import type { HeldSplit } from "../held-input.js";
import { Checks, type Finding } from "./checks.js";
import { firstRecords, readSample, recordCount, STRETCH_RECORDS } from "./sample.js";
import { type Outcome, runTrial, type Subject } from "./trials.js";

/** The sample stops growing once a run takes this long, or shuffles this many records. */
const RUN_MS = 400;
const SHUFFLED_RECORDS = 50_000;
const GROWTH = 4;

export interface Report {
  readonly records: number;
  readonly isWholeInput: boolean;
  readonly findings: readonly Finding[];
}

/** `definition` must come from a bundle that has just been imported. What the job prints is dropped. */
export async function checkJob(definition: JobDefinition, conf: Configuration, inputs: JobInputs): Promise<Report> {
  await checkProperties(conf);
  const sample = await readSample(definition, conf, inputs);
  if (sample.splits.length === 0) throw new HowdahError("NO_RECORDS", "The input has no records to check the job on.");
  const subject = { conf, load: loaderOf(definition), cache: await localCache(conf) };
  const release = captureOutput(join(newWorkFolder(), "log"));
  try {
    const { splits, base } = await largestAffordableRun(subject, sample.splits);
    const findings: Finding[] = [];
    if (typeof base === "string") findings.push({ title: "a run with no combiner", verdict: "failed", detail: base });
    else for await (const finding of new Checks(subject, definition, splits, base).all()) findings.push(finding);
    const records = recordCount(splits);
    return { records, isWholeInput: sample.isWholeInput && records === recordCount(sample.splits), findings };
  } finally {
    release();
  }
}

async function largestAffordableRun(
  subject: Subject,
  sample: readonly HeldSplit[],
): Promise<{ splits: HeldSplit[]; base: Outcome }> {
  let overhead: number | undefined;
  for (let count = STRETCH_RECORDS / GROWTH ** 4; ; count *= GROWTH) {
    const splits = firstRecords(sample, count);
    const start = performance.now();
    const base = await runTrial(subject, { splits, keepShuffled: true });
    const time = performance.now() - start;
    // The first run is mostly warming up and `setup`, which more records do not add to.
    overhead ??= time;
    const isLast = typeof base === "string" || recordCount(splits) === recordCount(sample);
    if (isLast || time - overhead > RUN_MS || base.shuffled.length > SHUFFLED_RECORDS) return { splits, base };
  }
}

/** A bundle holds all the job's modules, so importing it under a new URL starts every module variable afresh. */
function loaderOf(definition: JobDefinition): () => Promise<JobDefinition> {
  const { file, ordinal } = originOf(definition)!;
  let imports = 0;
  return async () => {
    const before = definitionsMadeBy(file!).length;
    await import(`${pathToFileURL(file!)}?worker=${imports++}`);
    return definitionsMadeBy(file!)[before + ordinal] as JobDefinition;
  };
}

async function localCache(conf: Configuration): Promise<Record<string, string>> {
  const staging = await Staging.create(newWorkFolder(), "check", conf, new AbortController().signal);
  const cache = await stageSideFiles(await checkSideFiles(conf), staging, true);
  return localizeCache({ cache, stagingFolder: staging.folder, conf });
}
