// Turns a block of whole records into strings with their byte offsets. This is the hottest loop of most jobs.
import { isAscii } from "node:buffer";
import { KB } from "../../base/display.js";
import { inputProperties } from "../../conf/properties/input.js";
import type { BadRecord, ReadContext, RecordBatch } from "../../model/input-format.js";
import type { Block } from "./blocks.js";
import { CR, type Encoding, LF } from "./encoding.js";
import { LineFraming } from "./framing.js";
import type { TextLayout } from "./layout.js";

/** Lines are slices of a string this long at most, and each keeps all of it alive. */
const PIECE_BYTES = 4 * KB;

const LONE_CR = /\r(?!\n)/;

export interface Lines extends RecordBatch<number, string> {
  readonly keys: number[];
  readonly values: string[];
  readonly offsets: number[];
}

type Rejecter = Pick<ReadContext, "reject">;

export function decodeLines(block: Block, layout: TextLayout, rejecter: Rejecter): Lines {
  const offsets: number[] = [];
  const lines: Lines = { keys: offsets, values: [], offsets };
  const plain = layout.framing.constructor === LineFraming && layout.maxLineLength === Infinity;
  if (!plain || !sliceLines(block, layout.encoding, lines)) decodeEach(block, layout, rejecter, lines);
  if (offsets[0] === block.offset) offsets[0] = block.firstOffset;
  return lines;
}

/** The fast way, for valid text with LF or CRLF: decodes many lines at once. False if the block is otherwise. */
function sliceLines({ bytes, offset }: Block, encoding: Encoding, lines: Lines): boolean {
  const { unit } = encoding;
  const ascii = encoding.name === "utf-8" && isAscii(bytes);
  const mayHoldCr = bytes.includes(CR);
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = pieceEnd(bytes, start, encoding);
    const text = ascii ? bytes.latin1Slice(start, end) : encoding.decode(bytes, start, end);
    if (text === undefined || (mayHoldCr && LONE_CR.test(text))) return false;
    const units = text.length * unit === end - start ? text : bytes.latin1Slice(start, end);
    slicePiece(text, units, unit, offset + start, lines);
  }
  return true;
}

/** A piece is the lines that fit in PIECE_BYTES, or else one line. */
function pieceEnd(bytes: Buffer, start: number, encoding: Encoding): number {
  const limit = start + PIECE_BYTES;
  if (limit >= bytes.length) return bytes.length;
  const last = encoding.lastIndexOf(bytes, LF, start, limit);
  const at = last >= 0 ? last : encoding.indexOf(bytes, LF, limit);
  return at < 0 ? bytes.length : at + encoding.unit;
}

/** `units` has one character for each code unit of the file, so its line ends give the offsets. */
function slicePiece(text: string, units: string, unit: number, offset: number, { values, offsets }: Lines): void {
  const sameLength = text.length === units.length;
  for (let start = 0, position = 0; start < text.length; ) {
    let end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    values.push(text.slice(start, end > start && text.charCodeAt(end - 1) === CR ? end - 1 : end));
    offsets.push(offset + position * unit);
    start = end + 1;
    position = sameLength ? start : units.indexOf("\n", position) + 1;
  }
}

function decodeEach(block: Block, layout: TextLayout, rejecter: Rejecter, { values, offsets }: Lines): void {
  const { bytes, offset } = block;
  const { encoding } = layout;
  values.length = offsets.length = 0;
  forEachRecord(block, layout, rejecter, (start, end) => {
    const text = encoding.decode(bytes, start, end);
    if (text === undefined) {
      rejecter.reject(invalidBytes(bytes.subarray(start, end), offset + start, encoding));
    } else {
      values.push(text);
      offsets.push(offset + start);
    }
  });
}

/** Calls `visit` with each record's place in the block, without its terminator. */
export function forEachRecord(
  { bytes, offset }: Block,
  { framing, encoding, maxLineLength }: TextLayout,
  rejecter: Rejecter,
  visit: (start: number, end: number) => void,
): void {
  for (let start = 0, next = 0; start < bytes.length; start = next) {
    const end = framing.findTerminator(bytes, start, start);
    next = end < bytes.length ? framing.skipTerminator(bytes, end) : end;
    if (next - start < maxLineLength) {
      visit(start, end);
    } else {
      const reason = `It has ${next - start} bytes. To read it, raise ${inputProperties.maxLineLength.name}.`;
      rejecter.reject({ offset: offset + start, record: encoding.show(bytes.subarray(start, end)), reason });
    }
  }
}

export function invalidBytes(record: Buffer, offset: number, encoding: Encoding): BadRecord {
  const reason =
    `It holds bytes that are not valid ${encoding.name}. Set ${inputProperties.encoding.name} to the file's ` +
    "encoding (such as gbk or windows-1252), or read it as bytes with byteLinesInput().";
  return { offset, record: encoding.show(record), reason };
}
