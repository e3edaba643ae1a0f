// Reads SequenceFiles: as a job's input, split at sync marks, or one whole file at a time.
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import { namingDamage } from "../../compression/codec.js";
import { parseChunks } from "../../compression/parser.js";
import type { Configuration } from "../../conf/configuration.js";
import { inputProperties } from "../../conf/properties/input.js";
import { fileSystemFor } from "../../fs/index.js";
import type { InputFormat, ReadContext, RecordBatch } from "../../model/input-format.js";
import type { DataType } from "../../model/types/data-type.js";
import { t, typeFromShape } from "../../model/types/t.js";
import { checkOptions } from "../errors.js";
import { fileSplits } from "../file-splits.js";
import { type Header, parseHeader } from "./header.js";
import { type ReadWritable, writableReader } from "./read-writable.js";
import { parseRecords } from "./record-parser.js";
import type { StoredType } from "./writable-classes.js";

const FORMAT = "a SequenceFile";

/** A type that is left out comes from each file's header, where a long is a `bigint`. */
export interface SequenceFileTypes<K, V> {
  readonly key?: DataType<K>;
  readonly value?: DataType<V>;
}

export interface SequenceFile<K, V> {
  readonly keyType: DataType<K>;
  readonly valueType: DataType<V>;
  readonly metadata: ReadonlyMap<string, string>;
  readonly batches: AsyncIterable<RecordBatch<K, V>>;
}

export function sequenceFileInput<K = unknown, V = unknown>(types: SequenceFileTypes<K, V> = {}): InputFormat<K, V> {
  checkOptions("sequenceFileInput", types, ["key", "value"]);
  return {
    sequenceFileTypes: types,
    getSplits: (files, conf) => fileSplits(files, conf),
    async *read({ path, start, length }, context) {
      yield* (await openRange(path, start, start + length, context, types)).batches;
    },
  };
}

/** Reads the header at once, and the records as `batches` is iterated. `path` is qualified. */
export async function readSequenceFile<K = unknown, V = unknown>(
  path: string,
  conf: Configuration,
  types: SequenceFileTypes<K, V> = {},
): Promise<SequenceFile<K, V>> {
  const fileSystem = await fileSystemFor(path, conf);
  const context: ReadContext = {
    conf,
    open: (start) => fileSystem.read(path, start),
    reject({ offset, reason }) {
      throw new HowdahError("BAD_RECORD", `Cannot read the record at byte ${offset} of ${path}. ${reason}`);
    },
  };
  return openRange(path, 0, Number.MAX_SAFE_INTEGER, context, types);
}

async function openRange<K, V>(
  path: string,
  start: number,
  end: number,
  context: ReadContext,
  types: SequenceFileTypes<K, V>,
): Promise<SequenceFile<K, V>> {
  const header = await readHeader(path, context);
  const key = chooseReader(path, "key", header.key, types.key);
  const value = chooseReader(path, "value", header.value, types.value);
  async function* batches(): AsyncIterable<RecordBatch<unknown, unknown>> {
    const reading = {
      header,
      end,
      codec: await header.codec?.load(),
      readKey: key.read,
      readValue: value.read,
      limit: context.conf.read(inputProperties.maxRecordBytes),
      reject: context.reject.bind(context),
    };
    const from = Math.max(start, header.length);
    yield* parseChunks(context.open(from), (input) => parseRecords(input, reading), from);
  }
  const file = { keyType: key.type, valueType: value.type, metadata: header.metadata };
  return { ...file, batches: namingDamage(batches(), path, FORMAT) } as SequenceFile<K, V>;
}

async function readHeader(path: string, context: ReadContext): Promise<Header> {
  const headers = namingDamage(parseChunks(context.open(0), parseHeader), path, FORMAT);
  const { value: header } = await headers.next();
  await headers.return(undefined);
  return header;
}

function chooseReader(
  path: string,
  part: "key" | "value",
  { className, shape }: StoredType,
  declared: DataType<unknown> | undefined,
): { type: DataType<unknown>; read: ReadWritable } {
  const stored = shape && (shape.kind === "vlong" ? t.bigint : typeFromShape(shape));
  const type = declared ?? stored;
  const read = type && writableReader(shape, type.shape);
  if (read) return { type, read };
  const cure = stored
    ? `which ${declared?.name} cannot read. Use sequenceFileInput({ ${part}: ${stored.name} }).`
    : `a class that howdah does not know. sequenceFileInput({ ${part}: t.bytes }) gives their serialised bytes.`;
  throw new HowdahError("WRONG_FILE_TYPE", `The ${part}s of ${path} are ${preview(className)}, ${cure}`);
}
