// Marks where a run of bytes ends when more follows it, and keeps its order.
//
// The run ends with 00. Inside it, 00 is written 01 01 and 01 is written 01 02:
//   "ab" -> 61 62 00      "a\0" -> 61 01 01 00      "" -> 00
import { ByteReader } from "../../base/byte-reader.js";
import { ByteWriter } from "../../base/byte-writer.js";

const END = 0;
const ESCAPE = 1;

/** Turns what `out` has gained since `start` into a field. */
export function closeField(out: ByteWriter, start: number): void {
  const { bytes } = out.memory;
  let plain = start;
  while (plain < out.length && bytes[plain]! > ESCAPE) plain++;
  if (plain < out.length) escapeFrom(out, plain);
  out.byte(END);
}

function escapeFrom(out: ByteWriter, start: number): void {
  const rest = Buffer.from(out.written().subarray(start));
  out.length = start;
  for (const byte of rest) {
    if (byte <= ESCAPE) out.byte(ESCAPE);
    out.byte(byte <= ESCAPE ? byte + 1 : byte);
  }
}

export class FieldReader {
  private readonly content = new ByteReader();
  private readonly unescaped = new ByteWriter();

  /** Steps `input` past one field, or to its end if `last`. The content is borrowed until the next call. */
  open(input: ByteReader, last: boolean): ByteReader {
    const { memory, position: start } = input;
    if (last) {
      input.position = input.end;
      return this.content.over(memory, start, input.end);
    }
    const { bytes } = memory;
    let end = start;
    while (bytes[end]! > ESCAPE) end++;
    if (bytes[end] === ESCAPE) return this.unescape(input, 0);
    input.position = end + 1;
    return this.content.over(memory, start, end);
  }

  /** Like `open`, for a field whose bytes were XORed with `mask`. */
  unescape(input: ByteReader, mask: number): ByteReader {
    const out = this.unescaped;
    out.length = 0;
    for (let byte = input.byte() ^ mask; byte !== END; byte = input.byte() ^ mask) {
      out.byte(byte === ESCAPE ? (input.byte() ^ mask) - 1 : byte);
    }
    return this.content.over(out.memory, 0, out.length);
  }
}
