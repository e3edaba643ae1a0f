// Reads and writes files through formats, as the engine does.
import { ByteWriter } from "../../src/base/byte-writer.js";
import { Configuration } from "../../src/conf/configuration.js";
import { fileSystemFor } from "../../src/fs/index.js";
import type { BadRecord, InputFormat } from "../../src/model/input-format.js";
import type { OutputFormat } from "../../src/model/output-format.js";
import type { DataType } from "../../src/model/types/data-type.js";

export function configured(properties: Record<string, string | number | boolean> = {}) {
  const conf = new Configuration();
  for (const [name, value] of Object.entries(properties)) conf.set(name, String(value));
  return conf;
}

export interface ReadOptions {
  properties?: Record<string, string | number | boolean>;
  splitSize?: number | null;
  /** Hands the file to the format in chunks this small. */
  chunkSize?: number;
  /** Collects bad records. Without it, the first one throws. */
  rejected?: BadRecord[];
}

/** Each split of the file at `path`, with its records as [key, value]. */
export async function readSplits<K, V>(format: InputFormat<K, V>, path: string, options: ReadOptions = {}) {
  const { properties, splitSize, chunkSize = Infinity, rejected } = options;
  const conf = configured(properties);
  if (splitSize) conf.set("mapreduce.input.fileinputformat.split.maxsize", String(splitSize));
  const fs = await fileSystemFor(path, conf);
  async function* open(start?: number, end?: number) {
    for await (const chunk of fs.read(path, start, end)) {
      for (let at = 0; at < chunk.length; at += chunkSize) yield chunk.subarray(at, at + chunkSize);
    }
  }
  function reject(bad: BadRecord) {
    if (!rejected) throw new Error(`${path}, offset ${bad.offset}: ${bad.reason}`);
    rejected.push(bad);
  }
  const splits = [];
  for (const split of await format.getSplits([(await fs.stat(path))!], conf)) {
    const records: [K, V][] = [];
    for await (const { keys, values } of format.read(JSON.parse(JSON.stringify(split)), { conf, open, reject })) {
      for (let i = 0; i < keys.length; i++) records.push([keys[i]!, values[i]!]);
    }
    splits.push({ start: split.start, length: split.length, records });
  }
  return splits;
}

export async function readRecords<K, V>(format: InputFormat<K, V>, path: string, options: ReadOptions = {}) {
  return (await readSplits(format, path, options)).flatMap((split) => split.records);
}

/** The bytes of the file that `format` makes of `records`. */
export async function writeRecords<K, V>(
  format: OutputFormat<K, V>,
  [keyType, valueType]: [DataType<K>, DataType<V>],
  records: [K, V][],
) {
  const file = new ByteWriter();
  const open = await format.prepare({ conf: configured(), keyType, valueType });
  const writer = open(() => ({ write: (bytes) => file.bytes(bytes), close() {} }));
  for (const [key, value] of records) {
    const record = new ByteWriter();
    keyType.encode(key, record, true);
    const valueStart = record.length;
    valueType.encode(value, record, true);
    writer.write({ memory: record.memory, keyStart: 0, valueStart, end: record.length });
  }
  writer.close();
  return file.written();
}
