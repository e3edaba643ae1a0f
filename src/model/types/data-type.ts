// What a key or value type is. The types themselves are gathered in t.ts.
import type { ByteReader } from "../../base/byte-reader.js";
import type { ByteWriter } from "../../base/byte-writer.js";

export type ScalarKind =
  "text" | "int" | "long" | "bigint" | "float" | "double" | "boolean" | "vint" | "vlong" | "bytes" | "null";

/** A type as plain JSON, for formats that store a schema. `typeFromShape` turns it back into a type. */
export type Shape =
  | { readonly kind: ScalarKind | "json" }
  | { readonly kind: "tuple"; readonly fields: readonly Shape[] }
  | { readonly kind: "struct"; readonly fields: readonly (readonly [name: string, shape: Shape])[] }
  | { readonly kind: "array" | "desc"; readonly of: Shape };

/**
 * Values are encoded so that the order of the bytes is the order of the values.
 *
 * `last` says that nothing follows the value, so its end is the reader's end. That lets text go without
 * a terminator and escapes. A whole key or value is `last`, and so is the final field of one.
 */
export interface DataType<T> {
  /** As a user writes it: "t.tuple(t.text, t.int)". */
  readonly name: string;
  readonly shape: Shape;
  /** Throws if `value` is not of this type or is out of its range. */
  encode(value: T, out: ByteWriter, last: boolean): void;
  /** The result owns its memory. */
  decode(input: ByteReader, last: boolean): T;
  /** Hadoop's `hashCode` of the encoded value. */
  hash(input: ByteReader, last: boolean): number;
  /** Writes the encoded value as Hadoop's `toString` would, in UTF-8. */
  print(input: ByteReader, out: ByteWriter, last: boolean): void;
}

/** The TypeScript type of a data type's values: `Infer<typeof t.text>` is `string`. */
export type Infer<D> = D extends DataType<infer T> ? T : never;

export interface NumericType<T extends number | bigint> extends DataType<T> {
  /** Whether `encode` would take `value`. */
  holds(value: T): boolean;
}

export function isNumeric(type: DataType<unknown>): type is NumericType<number | bigint> {
  return "holds" in type;
}

export interface TupleType<T> extends DataType<T> {
  readonly fields: readonly DataType<unknown>[];
}

export function isTuple(type: DataType<unknown>): type is TupleType<unknown> {
  return type.shape.kind === "tuple";
}

export function isDataType(value: unknown): value is DataType<unknown> {
  return typeof value === "object" && value !== null && "shape" in value && "encode" in value;
}

/** `t.desc` changes only the order, so files store it as what it wraps. */
export function withoutDesc(shape: Shape): Shape {
  return shape.kind === "desc" ? withoutDesc(shape.of) : shape;
}
