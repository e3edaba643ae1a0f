// The reducers that keep their key: none at all, and the folds. They pass the key on as bytes, and they keep
// no state between groups, so several threads can share one partition without any code being able to tell.
import { outputCodec } from "../compression/index.js";
import type { Configuration } from "../conf/configuration.js";
import { textOutput } from "../formats/text-output.js";
import type { Context } from "../model/context.js";
import type { JobDefinition } from "../model/definition.js";
import { foldingOf } from "../model/folds.js";
import type { Attempt } from "./attempt.js";
import { type Groups, RecordBuffer } from "./groups.js";
import type { OutputFile } from "./output-files.js";
import { Values } from "./values.js";

/** For a job that has no reducer but other output types, where each record must be decoded and encoded again. */
export function identityReducer(key: unknown, values: Iterable<unknown>, context: Context<unknown, unknown>): void {
  for (const value of values) context.write(key, value);
}

function isBuiltIn({ reducer, key, value, outputKey, outputValue }: JobDefinition): boolean {
  if (key.name !== outputKey.name) return false;
  return reducer ? foldingOf(reducer) !== undefined : value.name === outputValue.name;
}

export function canReduceByRange(definition: JobDefinition, conf: Configuration): boolean {
  const { sortComparator, groupingComparator, output = textOutput() } = definition;
  // Compressed pieces can be joined, but their bytes would depend on the number of workers.
  if (outputCodec(conf)) return false;
  return isBuiltIn(definition) && !sortComparator && !groupingComparator && output.concatenable?.(conf) === true;
}

/** A function that reduces the current group, if the job's reducer is built in. */
export function builtInReducer(attempt: Attempt, groups: Groups, part: OutputFile): (() => void) | undefined {
  const { definition } = attempt.job;
  if (!isBuiltIn(definition)) return undefined;
  const folding = foldingOf(definition.reducer);
  if (!folding) {
    return () => {
      for (let record = groups.nextRecord(); record; record = groups.nextRecord()) part.writeEncoded(record);
    };
  }
  const result = new RecordBuffer();
  const keepsValueType = definition.value.name === definition.outputValue.name;
  return () => {
    if (keepsValueType && !groups.hasMore()) {
      part.writeEncoded(groups.first);
      return;
    }
    result.beginWithKeyOf(groups.first);
    definition.outputValue.encode(folding.all(new Values(groups, definition.value, attempt)), result, true);
    part.writeEncoded(result.endRecord());
  };
}
