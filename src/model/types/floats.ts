// FloatWritable and DoubleWritable, in Java's order: -Infinity < -0 < 0 < Infinity < NaN.
//
// The encoding is the IEEE 754 bits, with the sign flipped for a positive number and all flipped for a negative one.
import type { ByteReader } from "../../base/byte-reader.js";
import type { NumericType } from "./data-type.js";
import { outOfRange, wrongType } from "./mismatch.js";

const SIGN = 0x80000000 | 0;
const bits = new DataView(new ArrayBuffer(8));

/** Java's `toString`, given the shortest digits that identify the number, such as "1.25e+2". */
function javaNotation(value: number, shortest: (magnitude: number) => string): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, 0) ? "0.0" : "-0.0";
  const magnitude = Math.abs(value);
  const sign = value < 0 ? "-" : "";
  const digits = shortest(magnitude);
  if (magnitude < 1e-3 || magnitude >= 1e7) return sign + digits.replace(/e\+?/, "E");
  return sign + Number(digits) + (Number.isInteger(magnitude) ? ".0" : "");
}

function shortestDouble(magnitude: number): string {
  const digits = magnitude.toExponential();
  return digits.includes(".") ? digits : magnitude.toExponential(1);
}

function shortestFloat(magnitude: number): string {
  for (let decimals = 1; ; decimals++) {
    const digits = magnitude.toExponential(decimals);
    if (Math.fround(Number(digits)) === magnitude) return digits;
  }
}

/** Leaves the number's own bits in `bits`. */
function readBits(input: ByteReader, words: 1 | 2): DataView {
  const high = input.int32();
  const negative = ~high >> 31;
  bits.setInt32(0, high ^ (negative | SIGN));
  if (words === 2) bits.setInt32(4, input.int32() ^ negative);
  return bits;
}

export const double: NumericType<number> = {
  name: "t.double",
  shape: { kind: "double" },
  holds: (value) => typeof value === "number",
  encode(value, out) {
    if (typeof value !== "number") throw wrongType("t.double", "a number", value);
    // NaN has many bit patterns, and equal keys need equal bytes.
    if (Number.isNaN(value)) bits.setBigUint64(0, 0x7ff8000000000000n);
    else bits.setFloat64(0, value);
    const negative = bits.getInt32(0) >> 31;
    out.int32(bits.getInt32(0) ^ (negative | SIGN));
    out.int32(bits.getInt32(4) ^ negative);
  },
  decode: (input) => readBits(input, 2).getFloat64(0),
  hash: (input) => readBits(input, 2).getInt32(4),
  print: (input, out) => out.text(javaNotation(double.decode(input, true), shortestDouble)),
};

export const float: NumericType<number> = {
  name: "t.float",
  shape: { kind: "float" },
  holds(value) {
    if (typeof value !== "number") return false;
    const nearest = Math.fround(value);
    return nearest === value || (nearest !== 0 && Math.abs(nearest) !== Infinity);
  },
  encode(value, out) {
    if (typeof value !== "number") throw wrongType("t.float", "a number", value);
    if (!float.holds(value)) throw outOfRange("t.float", value, "Use t.double.");
    if (Number.isNaN(value)) bits.setInt32(0, 0x7fc00000);
    else bits.setFloat32(0, value);
    out.int32(bits.getInt32(0) ^ ((bits.getInt32(0) >> 31) | SIGN));
  },
  decode: (input) => readBits(input, 1).getFloat32(0),
  hash: (input) => readBits(input, 1).getInt32(0),
  print: (input, out) => out.text(javaNotation(float.decode(input, true), shortestFloat)),
};
