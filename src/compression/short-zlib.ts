// zlib for short inputs, such as the values of a SequenceFile that compresses each record.
// Node's one-call functions set zlib up afresh each time, which costs as much as the work. minizlib keeps it.
import { constants } from "node:zlib";
import type { Zlib } from "minizlib";
import { asBuffer } from "../base/bytes.js";

/** Inflated, this many bytes make at most half a megabyte. */
export const SHORT_BYTES = 512;

/** They are cleared for each input. */
export const SMALL_TABLES = { windowBits: 10, memLevel: 3 };
/** Without this, an inflater keeps the window size of the first stream that it meets. */
export const ANY_WINDOW = { windowBits: 15 };

/** Returns a function that puts one whole stream through a `Stream`. */
export function reusing(Stream: new (options: object) => Zlib, options: object): (bytes: Uint8Array) => Buffer {
  let stream: Zlib | undefined;
  let output: Buffer[] = [];
  function open(): Zlib {
    const opened = new Stream({ ...options, flush: constants.Z_FINISH });
    opened.on("data", (chunk) => output.push(chunk));
    // Events are synchronous here, so this throws out of `write`.
    opened.on("error", (error) => {
      stream = undefined;
      throw error;
    });
    return opened;
  }
  return (bytes) => {
    stream ??= open();
    output = [];
    stream.write(asBuffer(bytes));
    stream.reset();
    return output.length === 1 ? output[0]! : Buffer.concat(output);
  };
}
