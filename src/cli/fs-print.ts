// `howdah fs cat` and `howdah fs text`: files to stdout.
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { ByteReader } from "../base/byte-reader.js";
import { ByteWriter } from "../base/byte-writer.js";
import { codecForPath } from "../compression/index.js";
import type { Configuration } from "../conf/configuration.js";
import { isSequenceFile } from "../formats/sequence-file/header.js";
import { readSequenceFile } from "../formats/sequence-file/input.js";
import type { DataType } from "../model/types/data-type.js";
import { type Found, find } from "./fs-paths.js";

export async function cat(patterns: string[], conf: Configuration): Promise<void> {
  await print(await find(patterns, conf), ({ fs, path }) => fs.read(path));
}

export async function text(patterns: string[], conf: Configuration): Promise<void> {
  await print(await find(patterns, conf), (file) => asText(file, conf));
}

async function print(files: Found[], content: (file: Found) => AsyncIterable<Buffer>): Promise<void> {
  async function* all(): AsyncIterable<Buffer> {
    for (const file of files) yield* content(file);
  }
  await pipeline(all, process.stdout, { end: false });
}

async function* asText({ fs, path }: Found, conf: Configuration): AsyncIterable<Buffer> {
  const head = await buffer(fs.read(path, 0, 4));
  if (isSequenceFile(head)) return yield* recordLines(path, conf);
  // Like Hadoop, it knows gzip under any name.
  const codec = codecForPath(head[0] === 0x1f && head[1] === 0x8b ? `${path}.gz` : path);
  yield* codec ? codec.decompress(fs.read(path), path) : fs.read(path);
}

async function* recordLines(path: string, conf: Configuration): AsyncIterable<Buffer> {
  const { keyType, valueType, batches } = await readSequenceFile(path, conf);
  const encoded = new ByteWriter();
  const reader = new ByteReader();
  for await (const { keys, values } of batches) {
    const lines = new ByteWriter();
    const column = (type: DataType<unknown>, value: unknown, end: string): void => {
      encoded.length = 0;
      type.encode(value, encoded, true);
      type.print(reader.over(encoded.memory, 0, encoded.length), lines, true);
      lines.text(end);
    };
    for (let i = 0; i < keys.length; i++) {
      column(keyType, keys[i], "\t");
      column(valueType, values[i], "\n");
    }
    yield lines.written();
  }
}
