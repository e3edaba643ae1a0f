// Any JSON value, stored as its text. What JSON would change on the way (a Date, a Map, NaN) is refused.
import { HowdahError } from "../../base/errors.js";
import type { DataType } from "./data-type.js";
import { wrongType } from "./mismatch.js";
import { text } from "./strings.js";

const MAX_DEPTH = 500;

function checkPlain(value: unknown, depth: number): void {
  if (typeof value === "string" || typeof value === "boolean" || value === null || Number.isFinite(value)) return;
  if (depth === MAX_DEPTH) {
    throw new HowdahError(
      "TOO_DEEP",
      `A t.json value holds itself, or nests more than ${MAX_DEPTH} levels deep. Flatten it.`,
    );
  }
  if (Array.isArray(value)) {
    for (const item of value) checkPlain(item, depth + 1);
  } else if (isPlainObject(value)) {
    for (const name in value) if (value[name] !== undefined) checkPlain(value[name], depth + 1);
  } else {
    throw wrongType("t.json", "plain objects, arrays, strings, finite numbers, booleans and null", value);
  }
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function jsonType(stringify: (value: unknown) => string): DataType<unknown> {
  return {
    name: "t.json()",
    shape: { kind: "json" },
    encode(value, out, last) {
      checkPlain(value, 0);
      text.encode(stringify(value), out, last);
    },
    decode: (input, last) => JSON.parse(text.decode(input, last)),
    hash: text.hash,
    print: text.print,
  };
}

function sortMembers(_name: string, value: unknown): unknown {
  return isPlainObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

export const jsonValue = jsonType(JSON.stringify);

/** Sorts each object's members by name, so that equal keys have equal bytes. */
export const jsonKey = jsonType((value) => JSON.stringify(value, sortMembers));
