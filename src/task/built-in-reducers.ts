// The reducers that keep their key: none at all, and the folds. They pass the key on as bytes, and they keep
// no state between groups, so several threads can share one partition without any code being able to tell.
import { outputCodec } from "../compression/index.js";
import type { Configuration } from "../conf/configuration.js";
import { textOutput } from "../formats/text-output.js";
import { decodingWriter } from "../model/decoding-writer.js";
import type { JobDefinition } from "../model/definition.js";
import { foldingOf } from "../model/folds.js";
import type { Attempt } from "./attempt.js";
import { type Groups, RecordBuffer } from "./groups.js";
import type { OutputFile } from "./output-files.js";
import { Values } from "./values.js";

function isBuiltIn({ reducer, key, outputKey }: JobDefinition): boolean {
  return !reducer || (foldingOf(reducer) !== undefined && key.name === outputKey.name);
}

export function canReduceByRange(definition: JobDefinition, conf: Configuration): boolean {
  const { sortComparator, groupingComparator, output = textOutput() } = definition;
  // Compressed pieces can be joined, but their bytes would depend on the number of workers.
  if (outputCodec(conf)) return false;
  return isBuiltIn(definition) && !sortComparator && !groupingComparator && output.concatenable?.(conf) === true;
}

/** A function that reduces the current group, if the job's reducer is built in. */
export function builtInReducer(attempt: Attempt, groups: Groups, part: OutputFile): (() => void) | undefined {
  const { definition, conf } = attempt.job;
  if (!isBuiltIn(definition)) return undefined;
  const folding = foldingOf(definition.reducer);
  const keepsValueType = definition.value.name === definition.outputValue.name;
  if (!folding && keepsValueType && definition.key.name === definition.outputKey.name) {
    return () => {
      for (let record = groups.nextRecord(); record; record = groups.nextRecord()) part.writeEncoded(record);
    };
  }
  if (!folding) {
    const converter = decodingWriter({ conf, keyType: definition.key, valueType: definition.value }, part);
    return () => {
      for (let record = groups.nextRecord(); record; record = groups.nextRecord()) converter.write(record);
    };
  }
  const result = new RecordBuffer();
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
