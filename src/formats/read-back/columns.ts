// Puts a record together again from the columns that an output format spread it over.
import { jsonText } from "../../base/json-text.js";
import type { WriteContext } from "../../model/output-format.js";
import { type Shape, withoutDesc } from "../../model/types/data-type.js";
import { parseExactly } from "../json-lines/exact-json.js";

export type Pair = [key: unknown, value: unknown];

/** What a format does with a part of a record: one column, none, or columns for the part's own parts. */
export type Spread = (shape: Shape, depth: number) => "column" | "none" | "parts";

export interface Columns {
  readonly shapes: readonly Shape[];
  /** Takes a typed value for each column. */
  assemble(cells: readonly unknown[]): Pair;
}

export function columnsOf({ keyType, valueType }: WriteContext<unknown, unknown>, spread: Spread): Columns {
  const shapes: Shape[] = [];
  function builder(wrapped: Shape, depth: number): (cells: readonly unknown[]) => unknown {
    const shape = withoutDesc(wrapped);
    const way = spread(shape, depth);
    if (way === "none") return () => null;
    if (way === "parts" && shape.kind === "tuple") {
      const fields = shape.fields.map((field) => builder(field, depth + 1));
      return (cells) => fields.map((build) => build(cells));
    }
    if (way === "parts" && shape.kind === "struct") {
      const members = shape.fields.map(([name, field]) => [name, builder(field, depth + 1)] as const);
      return (cells) => Object.fromEntries(members.map(([name, build]) => [name, build(cells)]));
    }
    const index = shapes.push(shape) - 1;
    return (cells) => cells[index];
  }
  const key = builder(keyType.shape, 0);
  const value = builder(valueType.shape, 0);
  return { shapes, assemble: (cells) => [key(cells), value(cells)] };
}

/** How a format stores the kinds on which formats differ. */
export interface Storage {
  tupleField(tuple: never, index: number): unknown;
  bytes(stored: never): Uint8Array;
  json(stored: never): unknown;
}

/** The typed value of what a format's parser gave. */
export function revive(shape: Shape, stored: unknown, storage: Storage): unknown {
  const given = stored as never;
  switch (shape.kind) {
    case "desc":
      return revive(shape.of, stored, storage);
    case "array":
      return Array.from(given, (item) => revive(shape.of, item, storage));
    case "tuple":
      return shape.fields.map((field, i) => revive(field, storage.tupleField(given, i), storage));
    case "struct":
      return Object.fromEntries(shape.fields.map(([name, field]) => [name, revive(field, given[name], storage)]));
    case "bytes":
    case "json":
      return storage[shape.kind](given);
    case "null":
      return null;
    case "text":
      return stored;
    case "boolean":
      return stored === true || stored === "true";
    case "bigint":
      return BigInt(given);
    case "float":
      return Math.fround(Number(stored));
    default:
      return Number(stored);
  }
}

/** As `jsonText` writes values. */
const JSON_STORAGE: Storage = {
  tupleField: (tuple: unknown[], index) => tuple[index],
  bytes: (base64: string) => Buffer.from(base64, "base64"),
  // It was made of numbers, however long, so any bigints that parsing made of them go back.
  json: (value) => JSON.parse(jsonText(value)),
};

const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;

export function fromJsonText(shape: Shape, text: string): unknown {
  const json = text.replace(STRING_OR_NON_FINITE, (token) => (token.startsWith('"') ? token : `"${token}"`));
  return revive(shape, parseExactly(json), JSON_STORAGE);
}

/** Whether text and CSV hold a column of this shape as JSON. */
export function isPrintedAsJson({ kind }: Shape): boolean {
  return kind === "struct" || kind === "array" || kind === "json";
}

export function fromCell(shape: Shape, cell: string): unknown {
  return isPrintedAsJson(shape) ? fromJsonText(shape, cell) : revive(shape, cell, JSON_STORAGE);
}
