// Records that all have the same number of bytes, with nothing between them.
import { plural } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { inputProperties } from "../conf/properties/input.js";
import type { InputFormat, RecordBatch } from "../model/input-format.js";
import { recordTooLarge, wholeNumber } from "./errors.js";
import { fileSplits } from "./file-splits.js";
import { copyOf, fileContent, isPlain, storedBytes } from "./stored-bytes.js";

/** Records of `length` bytes, keyed by their offsets. A split owns those that start in it. */
export function fixedLengthInput(length?: number): InputFormat<number, Buffer> {
  function recordLength(conf: Configuration, path: string): number {
    const { recordLength, maxRecordBytes } = inputProperties;
    const what = `The record length (fixedLengthInput's argument, or ${recordLength.name})`;
    const size = wholeNumber(length ?? conf.read(recordLength)!, 1, what);
    if (size <= conf.read(maxRecordBytes)) return size;
    throw recordTooLarge(path, 0, conf.read(maxRecordBytes), "Check the record length");
  }

  return {
    async getSplits(files, conf) {
      for (const { path, length } of files) {
        const size = recordLength(conf, path);
        if (isPlain({ path }) && length % size > 0) throw partialRecord(path, length % size, size);
      }
      return fileSplits(files, conf, isPlain);
    },
    async *read(split, context) {
      const size = recordLength(context.conf, split.path);
      const boundary = (position: number): number => Math.ceil(position / size) * size;
      let offset = boundary(split.start);
      const chunks = isPlain(split)
        ? storedBytes(split, context, offset, boundary(split.start + split.length))
        : fileContent(split, context);
      let pending: Buffer[] = [];
      let pendingLength = 0;
      for await (const chunk of chunks) {
        pending.push(chunk);
        pendingLength += chunk.length;
        if (pendingLength < size) continue;
        const bytes = Buffer.concat(pending);
        yield cutRecords(bytes, offset, size);
        pendingLength %= size;
        pending = [bytes.subarray(bytes.length - pendingLength)];
        offset += bytes.length - pendingLength;
      }
      if (pendingLength > 0) throw partialRecord(split.path, pendingLength, size);
    },
  };
}

function cutRecords(bytes: Buffer, offset: number, size: number): RecordBatch<number, Buffer> {
  const offsets: number[] = [];
  const values: Buffer[] = [];
  for (let at = 0; at + size <= bytes.length; at += size) {
    offsets.push(offset + at);
    values.push(copyOf(bytes, at, at + size));
  }
  return { keys: offsets, values, offsets };
}

function partialRecord(path: string, rest: number, size: number): HowdahError {
  return new HowdahError(
    "DAMAGED_FILE",
    `${path} ends with ${plural(rest, "byte")} of a record of ${size}. Check the record length, or copy the file again.`,
  );
}
