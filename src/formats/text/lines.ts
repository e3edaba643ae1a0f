// Turns a block of whole records into strings with their byte offsets. This is the hottest loop of most jobs.
import { isAscii } from "node:buffer";
import { KB } from "../../base/display.js";
import { inputProperties } from "../../conf/properties/input.js";
import type { BadRecord, ReadContext, RecordBatch } from "../../model/input-format.js";
import type { Block } from "./blocks.js";
import { CR, type Encoding, encodingNamed, LF } from "./encoding.js";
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
  const expected = Math.min(block.bytes.length >> 6, 2048);
  const offsets = new Array<number>(expected);
  const lines: Lines = { keys: offsets, values: new Array<string>(expected), offsets };
  const plain = layout.framing.constructor === LineFraming && layout.maxLineLength === Infinity;
  if (!plain || !sliceLines(block, layout.encoding, lines)) decodeEach(block, layout, rejecter, lines);
  if (offsets[0] === block.offset) offsets[0] = block.firstOffset;
  return lines;
}

/** The fast way, for valid text with LF or CRLF: decodes many lines at once. False if the block is otherwise. */
function sliceLines({ bytes, offset }: Block, encoding: Encoding, lines: Lines): boolean {
  // Strings are made quickly from two forms alone: one byte for each character, or UTF-16.
  const ascii = encoding.name === "utf-8" && isAscii(bytes);
  const form = ascii ? encoding : encodingNamed("utf-16le");
  const units = ascii ? bytes : encoding.toUtf16(bytes);
  if (!units) return false;
  const mayHoldCr = bytes.includes(CR);
  let count = 0;
  for (let start = 0, end = 0; start < units.length; start = end) {
    end = pieceEnd(units, start, form);
    const text = ascii ? units.latin1Slice(start, end) : units.ucs2Slice(start, end);
    if (mayHoldCr && LONE_CR.test(text)) return false;
    count = slicePiece(text, offset + start, form.unit, mayHoldCr, lines, count);
  }
  lines.values.length = lines.offsets.length = count;
  if (form.unit !== encoding.unit) findOffsets(bytes, offset, lines.offsets);
  return true;
}

/** A piece is the lines that fit in PIECE_BYTES, or else one line. */
function pieceEnd(units: Buffer, start: number, form: Encoding): number {
  const limit = start + PIECE_BYTES;
  if (limit >= units.length) return units.length;
  const last = form.lastIndexOf(units, LF, start, limit);
  const at = last >= 0 ? last : form.indexOf(units, LF, limit);
  return at < 0 ? units.length : at + form.unit;
}

/** Stores the lines of `text` from `index` on, and returns the index after them. */
function slicePiece(text: string, offset: number, unit: number, crlf: boolean, lines: Lines, index: number): number {
  const { values, offsets } = lines;
  let count = index;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    values[count] = text.slice(start, crlf && end > start && text.charCodeAt(end - 1) === CR ? end - 1 : end);
    offsets[count++] = offset + start * unit;
  }
  return count;
}

/** For when places in the text are not places in the file. A string is searched faster than a Buffer. */
function findOffsets(bytes: Buffer, offset: number, offsets: number[]): void {
  const raw = bytes.latin1Slice(0, bytes.length);
  for (let i = 0, start = 0; i < offsets.length; i++) {
    offsets[i] = offset + start;
    start = raw.indexOf("\n", start) + 1;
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
      const reason = `The line has ${next - start} bytes. To read it, raise ${inputProperties.maxLineLength.name}.`;
      rejecter.reject({ offset: offset + start, record: encoding.show(bytes.subarray(start, end)), reason });
    }
  }
}

export function invalidBytes(record: Buffer, offset: number, encoding: Encoding): BadRecord {
  const reason =
    `The record holds bytes that are not valid ${encoding.name}. Set ${inputProperties.encoding.name} to the file's ` +
    "encoding (such as gbk or windows-1252), or read it as bytes with byteLinesInput().";
  return { offset, record: encoding.show(record), reason };
}
