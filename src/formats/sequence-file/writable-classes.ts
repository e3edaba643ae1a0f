// Which of Hadoop's classes holds each type in a SequenceFile, and which type a file's header stands for.
//
// Tuples, structs and arrays have no class of their own. They go into a BytesWritable, their parts serialised
// one after another, and the file's metadata holds their shape.
import { Damage } from "../../compression/codec.js";
import { type ScalarKind, type Shape, withoutDesc } from "../../model/types/data-type.js";

const PACKAGE = "org.apache.hadoop.io.";
const MAX_DEPTH = 64;

/** Where kinds share a class, the first is the one that a header stands for. */
const CLASSES: Record<ScalarKind | "json", string> = {
  text: "Text",
  json: "Text",
  int: "IntWritable",
  bigint: "LongWritable",
  long: "LongWritable",
  float: "FloatWritable",
  double: "DoubleWritable",
  boolean: "BooleanWritable",
  vint: "VIntWritable",
  vlong: "VLongWritable",
  bytes: "BytesWritable",
  null: "NullWritable",
};

/** What a header says of the keys, or of the values. */
export interface StoredType {
  readonly className: string;
  /** Undefined for a class that howdah does not know. */
  readonly shape: Shape | undefined;
}

export function isComposite(shape: Shape): boolean {
  return !(withoutDesc(shape).kind in CLASSES);
}

export function storedType(shape: Shape): StoredType {
  const name = isComposite(shape) ? CLASSES.bytes : CLASSES[withoutDesc(shape).kind as ScalarKind];
  return { className: PACKAGE + name, shape };
}

/** What the metadata must say of a type; undefined where its class says it all. */
export function shapeNote({ shape }: StoredType): string | undefined {
  return shape && (shape.kind === "json" || !(shape.kind in CLASSES)) ? JSON.stringify(shape) : undefined;
}

export function parseStoredType(className: string, note: string | undefined): StoredType {
  if (note === undefined) {
    const kind = (Object.keys(CLASSES) as ScalarKind[]).find((kind) => PACKAGE + CLASSES[kind] === className);
    return { className, shape: kind && { kind } };
  }
  const shape = parseOrUndefined(note);
  if (isShape(shape, 0) && storedType(shape).className === className) return { className, shape };
  throw new Damage("its metadata does not describe a type");
}

function parseOrUndefined(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function isShape(value: unknown, depth: number): value is Shape {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return false;
  const { kind, of, fields } = value as Record<string, unknown>;
  const isPart = (part: unknown): boolean => isShape(part, depth + 1);
  const isMember = (member: unknown): boolean =>
    Array.isArray(member) && typeof member[0] === "string" && isPart(member[1]);
  if (kind === "array" || kind === "desc") return isPart(of);
  if (kind === "tuple" || kind === "struct")
    return Array.isArray(fields) && fields.every(kind === "tuple" ? isPart : isMember);
  return typeof kind === "string" && Object.hasOwn(CLASSES, kind);
}
