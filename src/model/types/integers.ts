// The integer types. They share one encoding, in which small numbers are short.
//
// -120..119 is the single byte 0x80 + n. Otherwise the first byte says how many big-endian bytes follow:
// 0xF7 + count for a positive number, 0x08 - count for a negative one, which is in two's complement.
//   -300 -> 06 FE D4      -1 -> 7F      0 -> 80      300 -> F9 01 2C
import type { ByteReader } from "../../base/byte-reader.js";
import type { ByteWriter } from "../../base/byte-writer.js";
import type { NumericType, ScalarKind } from "./data-type.js";
import { outOfRange, wrongType } from "./mismatch.js";

const SMALL = 120;
const ZERO = 0x80;
const POSITIVE = 0xf7;
const NEGATIVE = 0x08;
const WORD = 2 ** 32;

function writeInteger(value: number, out: ByteWriter): void {
  if (value >= -SMALL && value < SMALL) out.byte(ZERO + value);
  else writeWide(Math.floor(value / WORD), value | 0, out);
}

/** `high` and `low` are the halves of a 64-bit integer. */
function writeWide(high: number, low: number, out: ByteWriter): void {
  const sign = high >> 31;
  const unusedBits = high === sign ? 32 + Math.clz32(low ^ sign) : Math.clz32(high ^ sign);
  const count = 8 - (unusedBits >> 3);
  const { bytes } = out.reserve(9);
  let at = out.length;
  bytes[at++] = sign === 0 ? POSITIVE + count : NEGATIVE - count;
  for (let i = count - 1; i >= 0; i--) bytes[at++] = i < 4 ? low >> (i * 8) : high >> ((i - 4) * 8);
  out.length = at;
}

function byteCount(first: number): number {
  return Math.max(first - POSITIVE, NEGATIVE - first);
}

function readInteger(input: ByteReader): number {
  const first = input.byte();
  if (first >= NEGATIVE && first <= POSITIVE) return first - ZERO;
  let value = first < ZERO ? -1 : 0;
  for (let count = byteCount(first); count > 0; count--) value = value * 256 + input.byte();
  return value;
}

function readBigInteger(input: ByteReader): bigint {
  const first = input.memory.bytes[input.position]!;
  if (byteCount(first) < 7) return BigInt(readInteger(input));
  input.position++;
  let value = first < ZERO ? -1n : 0n;
  for (let count = byteCount(first); count > 0; count--) value = value * 256n + BigInt(input.byte());
  return value;
}

function printInteger(value: number, out: ByteWriter): void {
  if (value < 0 || value > 0x7fffffff) {
    out.text(String(value));
    return;
  }
  let digits = 1;
  for (let limit = 10; value >= limit; limit *= 10) digits++;
  const { bytes } = out.reserve(digits);
  for (let at = out.length + digits - 1, rest = value | 0; at >= out.length; at--, rest = (rest / 10) | 0) {
    bytes[at] = 0x30 + (rest % 10);
  }
  out.length += digits;
}

function integerType(kind: ScalarKind, min: number, max: number, cure: string): NumericType<number> {
  const name = `t.${kind}`;
  const holds = (value: number): boolean => Number.isInteger(value) && value >= min && value <= max;
  return {
    name,
    shape: { kind },
    holds,
    encode(value, out) {
      if (holds(value)) writeInteger(value, out);
      else throw Number.isInteger(value) ? outOfRange(name, value, cure) : wrongType(name, "a whole number", value);
    },
    decode: readInteger,
    hash: (input) => readInteger(input) | 0,
    print: (input, out) => printInteger(readInteger(input), out),
  };
}

const INT_RANGE = [-(2 ** 31), 2 ** 31 - 1, "Use t.long for numbers past 32 bits."] as const;
const LONG_RANGE = [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER, "Use t.bigint for numbers past 2^53."] as const;

export const int = integerType("int", ...INT_RANGE);
export const vint = integerType("vint", ...INT_RANGE);
export const long = integerType("long", ...LONG_RANGE);
export const vlong = integerType("vlong", ...LONG_RANGE);

export const bigint: NumericType<bigint> = {
  name: "t.bigint",
  shape: { kind: "bigint" },
  holds: (value) => typeof value === "bigint" && BigInt.asIntN(64, value) === value,
  encode(value, out) {
    if (typeof value !== "bigint") throw wrongType("t.bigint", "a bigint", value);
    if (!bigint.holds(value)) throw outOfRange("t.bigint", value, "Use t.text for numbers past 64 bits.");
    const approximate = Number(value);
    if (Number.isSafeInteger(approximate)) writeInteger(approximate, out);
    else writeWide(Number(value >> 32n), Number(BigInt.asIntN(32, value)), out);
  },
  decode: readBigInteger,
  hash: (input) => Number(BigInt.asIntN(32, readBigInteger(input))),
  print: (input, out) => out.text(String(readBigInteger(input))),
};
