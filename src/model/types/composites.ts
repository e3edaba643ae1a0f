// Types made of other types. Each orders by its first part, then its second, and so on.
import type { ByteReader } from "../../base/byte-reader.js";
import type { ByteWriter } from "../../base/byte-writer.js";
import { plural, preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import { jsonText } from "../../base/json-text.js";
import { type DataType, type Infer, isDataType, type TupleType } from "./data-type.js";
import { closeField, FieldReader } from "./field.js";
import { wrongType } from "./mismatch.js";

type AnyType = DataType<unknown>;
type InferEach<Types> = { -readonly [Name in keyof Types]: Infer<Types[Name]> };

const TAB = 0x09;

function checkParts(maker: string, parts: readonly unknown[]): void {
  for (const part of parts) {
    if (isDataType(part)) continue;
    const given = Array.isArray(part) ? "an array" : preview(part);
    throw new HowdahError("BAD_JOB", `${maker} takes types such as t.text or t.json(), but got ${given}.`);
  }
}

/** The hash of the first `count` fields. For one field it is that field's own, as a Java partitioner would take. */
export function hashFields(fields: readonly AnyType[], count: number, input: ByteReader, last: boolean): number {
  let hash = 0;
  for (let i = 0; i < count; i++) {
    hash = (Math.imul(hash, 31) + fields[i]!.hash(input, last && i === fields.length - 1)) | 0;
  }
  return hash;
}

function printAsJson(this: AnyType, input: ByteReader, out: ByteWriter, last: boolean): void {
  out.text(jsonText(this.decode(input, last)));
}

export function tuple<const Fields extends readonly AnyType[]>(...fields: Fields): TupleType<InferEach<Fields>> {
  checkParts("t.tuple", fields);
  const name = `t.tuple(${fields.map((field) => field.name).join(", ")})`;
  const final = fields.length - 1;
  return {
    name,
    shape: { kind: "tuple", fields: fields.map((field) => field.shape) },
    fields,
    encode(value, out, last) {
      if (!Array.isArray(value) || value.length !== fields.length) {
        throw wrongType(name, `an array of ${plural(fields.length, "item")}`, value);
      }
      for (let i = 0; i <= final; i++) fields[i]!.encode(value[i], out, last && i === final);
    },
    decode(input, last) {
      const value = new Array<unknown>(fields.length);
      for (let i = 0; i <= final; i++) value[i] = fields[i]!.decode(input, last && i === final);
      return value as InferEach<Fields>;
    },
    hash: (input, last) => hashFields(fields, fields.length, input, last),
    print(input, out, last) {
      for (let i = 0; i <= final; i++) {
        if (i > 0) out.byte(TAB);
        fields[i]!.print(input, out, last && i === final);
      }
    },
  };
}

export function struct<Members extends Record<string, AnyType>>(members: Members): DataType<InferEach<Members>> {
  const names = Object.keys(members);
  const fields = Object.values(members);
  checkParts("t.struct", fields);
  const name = `t.struct({ ${names.map((member, i) => `${member}: ${fields[i]!.name}`).join(", ")} })`;
  const final = fields.length - 1;
  const blank: Record<string, unknown> = Object.fromEntries(names.map((member) => [member, null]));
  return {
    name,
    shape: { kind: "struct", fields: names.map((member, i) => [member, fields[i]!.shape]) },
    encode(value, out, last) {
      if (typeof value !== "object" || value === null) throw wrongType(name, "an object", value);
      for (let i = 0; i <= final; i++) {
        const member = value[names[i]!];
        if (member === undefined) throw wrongType(name, `an object with "${names[i]}"`, value);
        fields[i]!.encode(member, out, last && i === final);
      }
    },
    decode(input, last) {
      const value = { ...blank };
      for (let i = 0; i <= final; i++) value[names[i]!] = fields[i]!.decode(input, last && i === final);
      return value as InferEach<Members>;
    },
    hash: (input, last) => hashFields(fields, fields.length, input, last),
    print: printAsJson,
  };
}

/** Each item follows a 01, and a 00 ends the array, so that a prefix sorts first. */
export function array<T>(item: DataType<T>): DataType<T[]> {
  checkParts("t.array", [item]);
  const name = `t.array(${item.name})`;
  return {
    name,
    shape: { kind: "array", of: item.shape },
    encode(value, out) {
      if (!Array.isArray(value)) throw wrongType(name, "an array", value);
      for (const each of value) {
        out.byte(1);
        item.encode(each, out, false);
      }
      out.byte(0);
    },
    decode(input) {
      const value: T[] = [];
      while (input.byte() === 1) value.push(item.decode(input, false));
      return value;
    },
    hash(input) {
      let hash = 1;
      while (input.byte() === 1) hash = (Math.imul(hash, 31) + item.hash(input, false)) | 0;
      return hash;
    },
    print: printAsJson,
  };
}

/** The inner encoding as a field, with every bit flipped. */
export function desc<T>(inner: DataType<T>): DataType<T> {
  checkParts("t.desc", [inner]);
  const field = new FieldReader();
  return {
    name: `t.desc(${inner.name})`,
    shape: { kind: "desc", of: inner.shape },
    encode(value, out) {
      const start = out.length;
      inner.encode(value, out, true);
      closeField(out, start);
      const { bytes } = out.memory;
      for (let i = start; i < out.length; i++) bytes[i] = ~bytes[i]!;
    },
    decode: (input) => inner.decode(field.unescape(input, 0xff), true),
    hash: (input) => inner.hash(field.unescape(input, 0xff), true),
    print: (input, out) => inner.print(field.unescape(input, 0xff), out, true),
  };
}
