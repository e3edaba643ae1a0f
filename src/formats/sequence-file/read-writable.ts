// Reads Hadoop's Writables, from bytes that may be damaged. write-writable.ts writes them.
import { isUtf8 } from "node:buffer";
import { errorMessage } from "../../base/errors.js";
import { readBigVint, readVint, vintSize } from "../../base/vint.js";
import { Damage } from "../../compression/codec.js";
import { type Shape, withoutDesc } from "../../model/types/data-type.js";
import { isComposite } from "./writable-classes.js";

/** A sound record that the job's type cannot hold. Unlike `Damage`, it spoils only itself. */
export class UnfitValue extends Error {}

/** Reads the key or value that fills bytes[start, end). */
export type ReadWritable = (bytes: Buffer, start: number, end: number) => unknown;

type ReadValue = (input: CheckedReader) => unknown;

const WORD = 2 ** 32;

export class CheckedReader {
  constructor(
    public bytes: Buffer,
    public position = 0,
    public end = bytes.length,
  ) {}

  /** Steps over `count` bytes, and returns where they start. */
  skip(count: number): number {
    const start = this.position;
    if (!(count >= 0 && count <= this.end - start)) throw misfit();
    this.position += count;
    return start;
  }

  int32(): number {
    return this.bytes.readInt32BE(this.skip(4));
  }

  vint(): number {
    return readVint(this.bytes, this.skipVint());
  }

  skipVint(): number {
    return this.skip(vintSize(this.bytes[this.position] ?? 0));
  }

  finish(): void {
    if (this.position !== this.end) throw misfit();
  }
}

function misfit(): Damage {
  return new Damage("a record's content does not match its length");
}

/** How to read what was stored as `stored` (undefined: an unknown class) as `wanted`; undefined if it cannot be. */
export function writableReader(stored: Shape | undefined, wanted: Shape): ReadWritable | undefined {
  if (!stored)
    return wanted.kind === "bytes" ? (bytes, start, end) => Buffer.from(bytes.subarray(start, end)) : undefined;
  const read = valueReader(stored, wanted);
  if (!read) return undefined;
  const inBytesWritable = isComposite(stored);
  const input = new CheckedReader(Buffer.alloc(0));
  return (bytes, start, end) => {
    input.bytes = bytes;
    input.position = start;
    input.end = end;
    if (inBytesWritable && input.int32() !== end - input.position) throw misfit();
    const value = read(input);
    input.finish();
    return value;
  };
}

function readText(input: CheckedReader): string {
  const start = input.skip(input.vint());
  const text = input.bytes.utf8Slice(start, input.position);
  if (text.includes("\ufffd") && !isUtf8(input.bytes.subarray(start, input.position))) {
    throw new UnfitValue("It holds a Text that is not UTF-8. Read it as t.bytes.");
  }
  return text;
}

function readJson(input: CheckedReader): unknown {
  const text = readText(input);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UnfitValue(`It is not JSON (${errorMessage(error)}). Read it as t.text.`);
  }
}

function readBytes(input: CheckedReader, length: number): Buffer {
  const start = input.skip(length);
  return Buffer.from(input.bytes.subarray(start, input.position));
}

function safe(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  throw new UnfitValue("It holds a number past 2^53. Read it as t.bigint.");
}

function readBoolean(input: CheckedReader): boolean {
  return input.bytes[input.skip(1)] !== 0;
}

const readInt: ReadValue = (input) => input.int32();
const readVlong: ReadValue = (input) => safe(input.vint());
const readLong: ReadValue = (input) => safe(input.int32() * WORD + (input.int32() >>> 0));
const TEXT = { text: readText, json: readJson, bytes: (input: CheckedReader) => readBytes(input, input.vint()) };
const LONG = {
  long: readLong,
  vlong: readLong,
  bigint: (input: CheckedReader) => input.bytes.readBigInt64BE(input.skip(8)),
};

/** By the stored kind, then by the wanted one. */
const SCALARS: Record<string, Record<string, ReadValue>> = {
  text: TEXT,
  json: TEXT,
  int: { int: readInt, vint: readInt, long: readInt, vlong: readInt },
  vint: { int: readVlong, vint: readVlong, long: readVlong, vlong: readVlong },
  long: LONG,
  bigint: LONG,
  vlong: { long: readVlong, vlong: readVlong, bigint: (input) => readBigVint(input.bytes, input.skipVint()) },
  float: { float: (input) => input.bytes.readFloatBE(input.skip(4)) },
  double: { double: (input) => input.bytes.readDoubleBE(input.skip(8)) },
  boolean: { boolean: readBoolean },
  bytes: { bytes: (input) => readBytes(input, input.int32()) },
  null: { null: () => null },
};

function valueReader(storedShape: Shape, wantedShape: Shape): ReadValue | undefined {
  const stored = withoutDesc(storedShape);
  const wanted = withoutDesc(wantedShape);
  if (stored.kind === "tuple" && wanted.kind === "tuple") {
    const fields = fieldReaders(stored.fields, wanted.fields);
    return fields && ((input) => fields.map((read) => read(input)));
  }
  if (stored.kind === "struct" && wanted.kind === "struct") return structReader(stored.fields, wanted.fields);
  if (stored.kind === "array" && wanted.kind === "array") {
    const readItem = valueReader(stored.of, wanted.of);
    return readItem && arrayReader(readItem);
  }
  return SCALARS[stored.kind]?.[wanted.kind];
}

function fieldReaders(stored: readonly Shape[], wanted: readonly Shape[]): ReadValue[] | undefined {
  if (stored.length !== wanted.length) return undefined;
  const readers = stored.map((field, i) => valueReader(field, wanted[i]!));
  return readers.every((read) => read !== undefined) ? readers : undefined;
}

type Members = readonly (readonly [name: string, shape: Shape])[];

/** Members are matched by name, so their order may differ. */
function structReader(stored: Members, wanted: Members): ReadValue | undefined {
  const wantedByName = new Map(wanted);
  const names = stored.map(([name]) => name);
  if (wantedByName.size !== names.length) return undefined;
  const fields = fieldReaders(
    stored.map(([, shape]) => shape),
    names.flatMap((name) => wantedByName.get(name) ?? []),
  );
  if (!fields) return undefined;
  const blank: Record<string, unknown> = Object.fromEntries(wanted.map(([name]) => [name, null]));
  return (input) => {
    const value = { ...blank };
    for (let i = 0; i < names.length; i++) value[names[i]!] = fields[i]!(input);
    return value;
  };
}

function arrayReader(readItem: ReadValue): ReadValue {
  return (input) => {
    const items: unknown[] = [];
    while (readBoolean(input)) items.push(readItem(input));
    return items;
  };
}
