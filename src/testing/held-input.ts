// Input records that are held in memory, and read by a real map task as if they were a split of a file.
import type { JobDefinition } from "../model/definition.js";
import type { InputFormat, RecordBatch } from "../model/input-format.js";
import { sourceOf } from "../task/sources.js";
import type { MapSplit } from "../task/work.js";

export interface HeldRecord {
  readonly key: unknown;
  readonly value: unknown;
  readonly offset: number;
}

export interface HeldSplit extends MapSplit {
  readonly records: readonly HeldRecord[];
}

export function heldSplit(path: string, source: string | undefined, records: readonly HeldRecord[]): HeldSplit {
  return { path, source, records, start: 0, length: 0, fileLength: 0 };
}

/** The same job, able to read held splits as well as its own. */
export function withHeldInput(definition: JobDefinition): JobDefinition {
  if (!definition.inputs) return { ...definition, input: orHeld(sourceOf(definition, undefined).input) };
  const inputs = Object.entries(definition.inputs).map(([name, each]) => [
    name,
    { ...each, input: orHeld(each.input) },
  ]);
  return { ...definition, inputs: Object.fromEntries(inputs) };
}

function orHeld(format: InputFormat<unknown, unknown>): InputFormat<unknown, unknown> {
  return {
    getSplits: (files, conf) => format.getSplits(files, conf),
    read: (split, context) => ("records" in split ? readHeld(split as HeldSplit) : format.read(split, context)),
  };
}

async function* readHeld({ records }: HeldSplit): AsyncIterable<RecordBatch<unknown, unknown>> {
  yield {
    keys: records.map(({ key }) => copyOf(key)),
    values: records.map(({ value }) => copyOf(value)),
    offsets: records.map(({ offset }) => offset),
  };
}

/** User code may change what it is given. Unlike structuredClone, this keeps Buffers and classes as they are. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (Buffer.isBuffer(value)) return Buffer.from(value) as T;
  if (value instanceof Uint8Array) return value.slice() as T;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, copyOf(member)])) as T;
}
