// A file's bytes as formats need them: complete up to the listed length, and decompressed by extension.
import { KB } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { codecForPath } from "../compression/index.js";
import type { Configuration } from "../conf/configuration.js";
import type { FileStatus } from "../fs/file-system.js";
import { fileSystemFor } from "../fs/index.js";
import type { InputSplit, ReadContext } from "../model/input-format.js";

/** The input behind one batch of records. */
export const BATCH_BYTES = 64 * KB;

export type Opener = Pick<ReadContext, "open">;

export function isPlain({ path }: { readonly path: string }): boolean {
  return codecForPath(path) === undefined;
}

export function isSplittable({ path }: { readonly path: string }): boolean {
  return codecForPath(path)?.splittable ?? true;
}

/** The stored bytes [start, end). What was appended to the file since it was listed is not input. */
export async function* storedBytes(
  { path, fileLength }: InputSplit,
  file: Opener,
  start = 0,
  end = fileLength,
): AsyncIterable<Buffer> {
  let at = start;
  for await (const chunk of file.open(start, end)) {
    at += chunk.length;
    yield chunk;
  }
  if (at >= end) return;
  throw new HowdahError(
    "INPUT_CHANGED",
    `${path} has shrunk from ${fileLength} bytes since the job started. Run the job on files that are not being rewritten.`,
  );
}

export async function readRange(split: InputSplit, file: Opener, start: number, end: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of storedBytes(split, file, start, end)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** The whole content of the split's file. */
export function fileContent(split: InputSplit, file: Opener): AsyncIterable<Buffer> {
  const codec = codecForPath(split.path);
  const stored = storedBytes(split, file);
  return codec ? inBatches(codec.decompress(stored, split.path)) : stored;
}

export async function* inBatches(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += BATCH_BYTES) yield chunk.subarray(at, at + BATCH_BYTES);
  }
}

/** Lets `getSplits` look into a file as a task would. */
export async function openOnClient({ path }: { readonly path: string }, conf: Configuration): Promise<Opener> {
  const fs = await fileSystemFor(path, conf);
  return { open: (start, end) => fs.read(path, start, end) };
}

export function wholeFileSplit({ path, length }: FileStatus): InputSplit {
  return { path, start: 0, length, fileLength: length };
}

/** A record that user code may keep without keeping its whole chunk alive. */
export function copyOf(bytes: Buffer, start: number, end: number): Buffer {
  const copy = Buffer.allocUnsafe(end - start);
  bytes.copy(copy, 0, start, end);
  return copy;
}
