// KeyFieldBasedComparator as an encoding: bytes whose plain order is the comparator's, so that the fast sort applies.
//
// Each -k gives one self-delimiting part, with every bit flipped if it is reversed:
//   no such field -> 00          "ab" -> 01 61 62 00
//   12.50 -> 02, the count of whole digits in four bytes, "125", 00, and a byte for what follows the number
//   -12.50 -> 01, and the same flipped
import type { ByteWriter } from "../base/byte-writer.js";
import { closeField } from "../model/types/field.js";
import { type KeyField, locate } from "./key-fields.js";
import { Span } from "./span.js";

const MISSING = 0;
const TEXT = 1;
const NEGATIVE = 1;
const NOT_NEGATIVE = 2;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

export class KeyFieldOrder {
  private readonly part = new Span();

  constructor(
    private readonly fields: readonly KeyField[],
    private readonly separator: Buffer,
  ) {}

  encode(key: Span, out: ByteWriter): void {
    const { part } = this;
    for (const field of this.fields) {
      const start = out.length;
      if (!locate(field, this.separator, key, part)) out.byte(MISSING);
      else if (field.numeric) encodeNumber(part, out);
      else encodeText(part, out);
      if (field.reverse) flip(out, start);
    }
  }
}

function encodeText({ memory, start, end }: Span, out: ByteWriter): void {
  out.byte(TEXT);
  const from = out.length;
  out.copy(memory, start, end);
  closeField(out, from);
}

/** Digits are compared as text, so a number may have any length. As in Hadoop, it ends at the first other byte. */
function encodeNumber({ memory, start, end }: Span, out: ByteWriter): void {
  const { bytes } = memory;
  const hasMinus = start < end && bytes[start] === MINUS;
  let whole = hasMinus ? start + 1 : start;
  while (whole < end && bytes[whole] === ZERO) whole++;
  const wholeEnd = skipDigits(bytes, whole, end);
  const fraction = wholeEnd < end && bytes[wholeEnd] === POINT ? wholeEnd + 1 : wholeEnd;
  const numberEnd = skipDigits(bytes, fraction, end);
  let fractionEnd = numberEnd;
  while (fractionEnd > fraction && bytes[fractionEnd - 1] === ZERO) fractionEnd--;
  const negative = hasMinus && (whole < wholeEnd || fraction < fractionEnd);

  out.byte(negative ? NEGATIVE : NOT_NEGATIVE);
  const from = out.length;
  out.int32(wholeEnd - whole);
  out.copy(memory, whole, wholeEnd);
  out.copy(memory, fraction, fractionEnd);
  out.byte(0);
  // Hadoop breaks ties by the next byte, which it takes as signed, and puts 007 before 7.
  const isPadded = bytes[start] === ZERO && whole < wholeEnd && wholeEnd === end;
  out.byte((numberEnd < end ? bytes[numberEnd]! : ZERO - Number(isPadded)) ^ 0x80);
  if (negative) flip(out, from);
}

function skipDigits(bytes: Buffer, from: number, end: number): number {
  let at = from;
  while (at < end && bytes[at]! >= ZERO && bytes[at]! <= ZERO + 9) at++;
  return at;
}

function flip({ memory: { bytes }, length }: ByteWriter, from: number): void {
  for (let at = from; at < length; at++) bytes[at]! ^= 0xff;
}
