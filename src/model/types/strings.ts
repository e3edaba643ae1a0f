// Text and BytesWritable: runs of bytes, in unsigned byte order.
import type { ByteReader } from "../../base/byte-reader.js";
import type { DataType } from "./data-type.js";
import { closeField, FieldReader } from "./field.js";
import { wrongType } from "./mismatch.js";

const field = new FieldReader();

/** Hadoop's WritableComparator.hashBytes, which takes bytes as signed. */
function hashBytes(input: ByteReader, last: boolean): number {
  const { memory, position, end } = field.open(input, last);
  const { view } = memory;
  let hash = 1;
  for (let i = position; i < end; i++) hash = (Math.imul(hash, 31) + view.getInt8(i)) | 0;
  return hash;
}

export const text: DataType<string> = {
  name: "t.text",
  shape: { kind: "text" },
  encode(value, out, last) {
    if (typeof value !== "string") throw wrongType("t.text", "a string", value);
    const start = out.length;
    out.text(value);
    if (!last) closeField(out, start);
  },
  decode(input, last) {
    const content = field.open(input, last);
    return content.text(content.end);
  },
  hash: hashBytes,
  print(input, out, last) {
    const { memory, position, end } = field.open(input, last);
    out.copy(memory, position, end);
  },
};

const HEX_DIGITS = "0123456789abcdef";
const SPACE = 0x20;

export const bytes: DataType<Uint8Array> = {
  name: "t.bytes",
  shape: { kind: "bytes" },
  encode(value, out, last) {
    if (!ArrayBuffer.isView(value) || value[Symbol.toStringTag] !== "Uint8Array") {
      throw wrongType("t.bytes", "a Uint8Array or Buffer", value);
    }
    const start = out.length;
    out.bytes(value);
    if (!last) closeField(out, start);
  },
  decode(input, last) {
    const { memory, position, end } = field.open(input, last);
    return Buffer.from(memory.bytes.subarray(position, end));
  },
  hash: hashBytes,
  print(input, out, last) {
    const { memory, position, end } = field.open(input, last);
    for (let i = position; i < end; i++) {
      if (i > position) out.byte(SPACE);
      out.byte(HEX_DIGITS.charCodeAt(memory.bytes[i]! >> 4));
      out.byte(HEX_DIGITS.charCodeAt(memory.bytes[i]! & 15));
    }
  },
};
