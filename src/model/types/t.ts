// The key and value types, under the names that jobs use.
import { array, desc, struct, tuple } from "./composites.js";
import { boolean, nothing } from "./constants.js";
import type { DataType, Shape } from "./data-type.js";
import { double, float } from "./floats.js";
import { bigint, int, long, vint, vlong } from "./integers.js";
import { jsonKey, jsonValue } from "./json.js";
import { bytes, text } from "./strings.js";

export const t = {
  /** A string, in the order of its UTF-8 bytes. Hadoop's Text. */
  text,
  /** A 32-bit integer. IntWritable. */
  int,
  /** An integer up to 2^53 - 1 in size, as a `number`. LongWritable. */
  long,
  /** A 64-bit integer, as a `bigint`. LongWritable. */
  bigint,
  /** A number kept to 32-bit precision. FloatWritable. */
  float,
  /** Any `number`. DoubleWritable. */
  double,
  /** BooleanWritable. */
  boolean,
  /** Like `t.int`, but VIntWritable in a SequenceFile. */
  vint,
  /** Like `t.long`, but VLongWritable in a SequenceFile. */
  vlong,
  /** A Uint8Array. BytesWritable. */
  bytes,
  /** No value at all; text output leaves it out. NullWritable. */
  null: nothing,
  /** A fixed list of fields, ordered by the first, then the second, and so on. */
  tuple,
  /** An object with these members, ordered by them as they are declared. */
  struct,
  /** An array of any length. */
  array,
  /** The same values in reverse order. */
  desc,
  /** Any JSON value, in the order of its text. `T` is not checked at run time. */
  json: <T = unknown>(): DataType<T> => jsonValue as DataType<T>,
} as const;

export function typeFromShape(shape: Shape, json: DataType<unknown> = jsonValue): DataType<unknown> {
  const build = (part: Shape): DataType<unknown> => typeFromShape(part, json);
  switch (shape.kind) {
    case "json":
      return json;
    case "tuple":
      return tuple(...shape.fields.map(build));
    case "struct":
      return struct(Object.fromEntries(shape.fields.map(([name, field]) => [name, build(field)])));
    case "array":
      return array(build(shape.of));
    case "desc":
      return desc(build(shape.of));
    default:
      return t[shape.kind];
  }
}

/** `type` as the shuffle needs it of a key: equal values give equal bytes. */
export function asKeyType<T>(type: DataType<T>): DataType<T> {
  const holdsJson = JSON.stringify(type.shape).includes('"kind":"json"');
  return holdsJson ? (typeFromShape(type.shape, jsonKey) as DataType<T>) : type;
}
