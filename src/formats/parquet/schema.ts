// The Parquet columns for a job's key and value types.
import type { SchemaElement } from "hyparquet";
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import { type ScalarKind, type Shape, withoutDesc } from "../../model/types/data-type.js";

export interface Column {
  /** The column's own element, then those below it, depth first. */
  readonly elements: SchemaElement[];
  /** Turns a value into what hyparquet-writer takes for this column. */
  convert(value: unknown): unknown;
}

export interface RecordColumn extends Column {
  /** Where the column's value lies in a record. */
  pick(key: unknown, value: unknown): unknown;
}

type Member = readonly [name: string, shape: Shape, slot: string | number];

const INT64 = { type: "INT64" } as const;
const SCALARS: Record<ScalarKind | "json", Partial<SchemaElement>> = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  json: { type: "BYTE_ARRAY", logical_type: { type: "JSON" } },
  int: { type: "INT32" },
  vint: { type: "INT32" },
  long: INT64,
  vlong: INT64,
  bigint: INT64,
  float: { type: "FLOAT" },
  double: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
  bytes: { type: "BYTE_ARRAY" },
  null: { type: "INT32", logical_type: { type: "NULL" }, repetition_type: "OPTIONAL" },
};

/** A struct gives a column for each member, a tuple "key1", "key2" and so on, `t.null` none, and any other type one. */
export function recordColumns(key: Shape, value: Shape, chosenNames?: readonly string[]): RecordColumn[] {
  const parts = [...partsOf("key", key), ...partsOf("value", value)];
  const names = chosenNames ?? parts.map(({ name }) => name);
  if (parts.length === 0) throw noColumns("a key and a value that are both empty");
  if (names.length !== parts.length || new Set(names).size !== names.length) {
    throw new HowdahError(
      "INVALID_FORMAT",
      `The job's output has the columns ${preview(parts.map(({ name }) => name))}. ` +
        "Give each a name of its own, in parquetOutput({ columns }).",
    );
  }
  return parts.map(({ shape, pick }, i) => ({ ...column(names[i]!, shape), pick }));
}

function partsOf(side: "key" | "value", wrapped: Shape): { name: string; shape: Shape; pick: RecordColumn["pick"] }[] {
  const shape = withoutDesc(wrapped);
  const whole: RecordColumn["pick"] = side === "key" ? (key) => key : (_key, value) => value;
  const members = membersOf(shape, side);
  if (!members) return shape.kind === "null" ? [] : [{ name: side, shape, pick: whole }];
  return members.map(([name, shape, slot]) => ({ name, shape, pick: (key, value) => member(whole(key, value), slot) }));
}

function membersOf(shape: Shape, prefix: string): Member[] | undefined {
  if (shape.kind === "tuple") return shape.fields.map((field, i) => [`${prefix}${i + 1}`, field, i]);
  return shape.kind === "struct" ? shape.fields.map(([name, field]) => [name, field, name]) : undefined;
}

function member(whole: unknown, slot: string | number): unknown {
  return (whole as Record<string, unknown>)[slot];
}

function column(name: string, wrapped: Shape): Column {
  const shape = withoutDesc(wrapped);
  const members = membersOf(shape, "_");
  if (members) return groupColumn(name, members);
  if (shape.kind === "array") return listColumn(name, column("element", shape.of));
  const element: SchemaElement = { name, repetition_type: "REQUIRED", ...SCALARS[shape.kind as ScalarKind] };
  if (shape.kind === "json") return { elements: [element], convert: (value) => Buffer.from(JSON.stringify(value)) };
  return {
    elements: [element],
    convert: element.type === "INT64" ? (value) => BigInt(value as number) : (value) => value,
  };
}

function groupColumn(name: string, members: Member[]): Column {
  if (members.length === 0) throw noColumns("an empty tuple or struct");
  const columns = members.map(([name, shape]) => column(name, shape));
  return {
    elements: [
      { name, repetition_type: "REQUIRED", num_children: members.length },
      ...columns.flatMap(({ elements }) => elements),
    ],
    convert: (value) =>
      Object.fromEntries(members.map(([name, , slot], i) => [name, columns[i]!.convert(member(value, slot))])),
  };
}

function listColumn(name: string, item: Column): Column {
  return {
    elements: [
      { name, repetition_type: "REQUIRED", converted_type: "LIST", num_children: 1 },
      { name: "list", repetition_type: "REPEATED", num_children: 1 },
      ...item.elements,
    ],
    convert: (items) => (items as unknown[]).map((each) => item.convert(each)),
  };
}

function noColumns(what: string): HowdahError {
  return new HowdahError("INVALID_FORMAT", `Parquet cannot store ${what}. Change the job's output types.`);
}
