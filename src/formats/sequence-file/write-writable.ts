// Serialises values as Hadoop's Writables do. read-writable.ts reads them back.
import { ByteReader } from "../../base/byte-reader.js";
import type { ByteWriter } from "../../base/byte-writer.js";
import type { Memory } from "../../base/bytes.js";
import { writeVint } from "../../base/vint.js";
import { type DataType, type ScalarKind, type Shape, withoutDesc } from "../../model/types/data-type.js";
import { isComposite } from "./writable-classes.js";

/** Appends the Writable for the key or value that memory[start, end) encodes. */
export type WriteWritable = (memory: Memory, start: number, end: number, out: ByteWriter) => void;

type WriteValue<T = unknown> = (value: T, out: ByteWriter) => void;

const WORD = 2 ** 32;

export function writableWriter(type: DataType<unknown>): WriteWritable {
  const { shape } = type;
  // These are encoded as their content, so there is nothing to decode.
  if (shape.kind === "text" || shape.kind === "json") return copyText;
  if (shape.kind === "bytes") return copyBytes;
  const input = new ByteReader();
  const write = isComposite(shape) ? inBytesWritable(valueWriter(shape)) : valueWriter(shape);
  return (memory, start, end, out) => write(type.decode(input.over(memory, start, end), true), out);
}

function copyText(memory: Memory, start: number, end: number, out: ByteWriter): void {
  writeVint(out, end - start);
  out.copy(memory, start, end);
}

function copyBytes(memory: Memory, start: number, end: number, out: ByteWriter): void {
  out.int32(end - start);
  out.copy(memory, start, end);
}

function inBytesWritable(write: WriteValue): WriteValue {
  return (value, out) => {
    out.int32(0);
    const start = out.length;
    write(value, out);
    out.memory.view.setInt32(start - 4, out.length - start);
  };
}

export function writeText(text: string, out: ByteWriter): void {
  writeVint(out, Buffer.byteLength(text));
  out.text(text);
}

const SCALARS: Record<ScalarKind | "json", WriteValue<never>> = {
  text: writeText,
  json: (value: unknown, out) => writeText(JSON.stringify(value), out),
  int: (value: number, out) => out.int32(value),
  long(value: number, out) {
    out.int32(Math.floor(value / WORD));
    out.int32(value | 0);
  },
  bigint(value: bigint, out) {
    out.reserve(8).view.setBigInt64(out.length, value);
    out.length += 8;
  },
  float(value: number, out) {
    out.reserve(4).view.setFloat32(out.length, value);
    out.length += 4;
  },
  double(value: number, out) {
    out.reserve(8).view.setFloat64(out.length, value);
    out.length += 8;
  },
  boolean: (value: boolean, out) => out.byte(value ? 1 : 0),
  vint: (value: number, out) => writeVint(out, value),
  vlong: (value: number, out) => writeVint(out, value),
  bytes(value: Uint8Array, out) {
    out.int32(value.length);
    out.bytes(value);
  },
  null() {},
};

function valueWriter(wrapped: Shape): WriteValue {
  const shape = withoutDesc(wrapped);
  switch (shape.kind) {
    case "tuple":
      return fieldsWriter([...shape.fields.entries()]);
    case "struct":
      return fieldsWriter(shape.fields);
    case "array":
      return arrayWriter(valueWriter(shape.of));
    default:
      return SCALARS[shape.kind as ScalarKind] as WriteValue;
  }
}

function fieldsWriter(fields: readonly (readonly [name: string | number, shape: Shape])[]): WriteValue {
  const writers = fields.map(([name, shape]) => ({ name, write: valueWriter(shape) }));
  return (value, out) => {
    for (const { name, write } of writers) write((value as Record<string, unknown>)[name], out);
  };
}

/** A `true` before each item, and a `false` after the last. */
function arrayWriter(writeItem: WriteValue): WriteValue {
  return (items, out) => {
    for (const item of items as unknown[]) {
      out.byte(1);
      writeItem(item, out);
    }
    out.byte(0);
  };
}
