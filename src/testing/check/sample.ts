// Reads a bounded sample of a job's input into memory: the first records of a few evenly spaced splits.
import { KB } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import { Configuration } from "../../conf/configuration.js";
import { inputProperties } from "../../conf/properties/input.js";
import { jobProperties } from "../../conf/properties/job.js";
import { openOnClient } from "../../formats/stored-bytes.js";
import type { JobInputs } from "../../job/job-inputs.js";
import type { JobDefinition } from "../../model/definition.js";
import type { BadRecord } from "../../model/input-format.js";
import { describeFailure, TaskFailed } from "../../task/failure.js";
import { sourceOf } from "../../task/sources.js";
import type { MapSplit } from "../../task/work.js";
import { type HeldRecord, type HeldSplit, heldSplit } from "../held-input.js";

/** For each of the job's inputs. */
const STRETCHES = 8;
const MIN_STRETCH_BYTES = 64 * KB;
export const STRETCH_RECORDS = 2560;
/** A batch is about 64 KB of input, so this bounds a stretch of large records. */
const STRETCH_BATCHES = 8;

export interface Sample {
  readonly splits: readonly HeldSplit[];
  readonly isWholeInput: boolean;
}

export async function readSample(definition: JobDefinition, conf: Configuration, inputs: JobInputs): Promise<Sample> {
  const bytes = (await inputs.files()).reduce((total, { length }) => total + length, 0);
  const coarse = new Configuration(conf);
  const size = String(Math.max(Math.ceil(bytes / STRETCHES), MIN_STRETCH_BYTES));
  for (const { name } of [inputProperties.minSplitBytes, inputProperties.maxSplitBytes]) coarse.set(name, size);
  const all = (await inputs.splits(coarse)).filter(({ length }) => length > 0);
  const sources = [...new Set(all.map(({ source }) => source))];
  const chosen = sources.flatMap((name) =>
    evenlySpaced(
      all.filter(({ source }) => source === name),
      STRETCHES,
    ),
  );
  const splits: HeldSplit[] = [];
  let isWholeInput = chosen.length === all.length;
  for (const split of chosen) {
    const { records, isWhole } = await readStretch(definition, split, conf);
    if (records.length > 0) splits.push(heldSplit(split.path, split.source, records));
    isWholeInput &&= isWhole;
  }
  return { splits, isWholeInput };
}

async function readStretch(
  definition: JobDefinition,
  split: MapSplit,
  conf: Configuration,
): Promise<{ records: HeldRecord[]; isWhole: boolean }> {
  function reject({ reason, offset, record }: BadRecord): void {
    if (conf.read(jobProperties.badRecords) > 0) return;
    throw new TaskFailed(describeFailure(new HowdahError("BAD_RECORD", reason), { file: split.path, offset, record }));
  }
  async function* open(start?: number, end?: number): AsyncIterable<Buffer> {
    yield* (await openOnClient(split, conf)).open(start, end);
  }
  const { input } = sourceOf(definition, split.source);
  const records: HeldRecord[] = [];
  let batches = 0;
  for await (const { keys, values, offsets } of input.read(split, { conf, open, reject })) {
    if (batches++ === STRETCH_BATCHES) return { records, isWhole: false };
    for (let i = 0; i < keys.length; i++) {
      if (records.length === STRETCH_RECORDS) return { records, isWhole: false };
      records.push({ key: keys[i], value: values[i], offset: offsets[i]! });
    }
  }
  return { records, isWhole: true };
}

export function evenlySpaced<T>(items: readonly T[], most: number): T[] {
  const count = Math.min(items.length, most);
  return Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]!);
}

export function recordCount(splits: readonly HeldSplit[]): number {
  return splits.reduce((total, { records }) => total + records.length, 0);
}

export function firstRecords(splits: readonly HeldSplit[], count: number): HeldSplit[] {
  return splits.map((split) => ({ ...split, records: split.records.slice(0, count) }));
}

/** Cuts each split into pieces of unequal size, because a mean of equal means is right by luck. */
export function smallerSplits(splits: readonly HeldSplit[]): HeldSplit[] {
  const cuts = splits.length < STRETCHES / 2 ? [0, 0.1, 0.25, 0.6, 1] : [0, 0.3, 1];
  return splits.flatMap((split) => {
    const at = cuts.map((cut) => Math.ceil(cut * split.records.length));
    const pieces = at.slice(1).map((end, i) => split.records.slice(at[i], end));
    return pieces.filter((records) => records.length > 0).map((records) => ({ ...split, records }));
  });
}

/** Each of the job's inputs backwards. The inputs keep their own order, which is the definition's. */
export function reversed(splits: readonly HeldSplit[]): HeldSplit[] {
  const backwards = splits.toReversed().map((split) => ({ ...split, records: split.records.toReversed() }));
  return [...new Set(splits.map(({ source }) => source))].flatMap((name) =>
    backwards.filter(({ source }) => source === name),
  );
}
