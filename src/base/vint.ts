// Hadoop's variable-length integers (WritableUtils). A vint and a vlong of one value have the same bytes.
//
// -112 to 127 take one byte. Otherwise the first byte gives the sign and the count of big-endian bytes that
// follow, and a negative value is stored as its complement: 300 is 8e 01 2c, and -300 is 86 01 2b.
import type { ByteWriter } from "./byte-writer.js";

/** The size of the whole number, 1 to 9, from its first byte (0 to 255). */
export function vintSize(first: number): number {
  return first < 0x80 || first >= 0x90 ? 1 : 9 - (first & 7);
}

/** Exact for safe integers. Check first that `vintSize` bytes are there. */
export function readVint(bytes: Uint8Array, at: number): number {
  const first = bytes[at]!;
  const size = vintSize(first);
  if (size === 1) return (first << 24) >> 24;
  let magnitude = 0;
  for (let i = 1; i < size; i++) magnitude = magnitude * 256 + bytes[at + i]!;
  return first < 0x88 ? -magnitude - 1 : magnitude;
}

/** All 64 bits. Check first that `vintSize` bytes are there. */
export function readBigVint(bytes: Uint8Array, at: number): bigint {
  const first = bytes[at]!;
  if (vintSize(first) < 8) return BigInt(readVint(bytes, at));
  let magnitude = 0n;
  for (let i = 1; i < vintSize(first); i++) magnitude = (magnitude << 8n) | BigInt(bytes[at + i]!);
  return BigInt.asIntN(64, first < 0x88 ? ~magnitude : magnitude);
}

/** `value` must be a safe integer. */
export function writeVint(out: ByteWriter, value: number): void {
  if (value >= -112 && value <= 127) {
    out.byte(value);
    return;
  }
  let magnitude = value < 0 ? -value - 1 : value;
  let count = 1;
  for (let bound = 256; magnitude >= bound; bound *= 256) count++;
  const { bytes } = out.reserve(count + 1);
  bytes[out.length] = (value < 0 ? 0x88 : 0x90) - count;
  for (let i = count; i > 0; i--, magnitude = Math.floor(magnitude / 256)) bytes[out.length + i] = magnitude % 256;
  out.length += count + 1;
}
