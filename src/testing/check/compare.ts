// Finds the first key under which two runs' records differ. Which file of a path a record is in does not matter.
import { inspect } from "node:util";
import type { Pair } from "../held-output.js";

/** Records by the path of their output. */
export type Records = ReadonlyMap<string, readonly Pair[]>;

/** How far apart two fractions may be, and still be one sum added up in another order. */
export interface Tolerance {
  readonly relative: number;
  /** For a sum whose terms cancel. */
  readonly absolute: number;
}

export const EXACT: Tolerance = { relative: 0, absolute: 0 };

export interface Difference {
  readonly path: string;
  readonly key: unknown;
  /** The key's values that one run has and the other lacks. */
  readonly before: readonly unknown[];
  readonly after: readonly unknown[];
}

const NUMBER = /(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)/i;
const IN_FULL = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity, compact: true };

/** Equal values give equal text. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value) : inspect(value, { ...IN_FULL, customInspect: false });
}

export function firstDifference(before: Records, after: Records, tolerance: Tolerance): Difference | undefined {
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const [lost, gained] = unmatched(before.get(path) ?? [], after.get(path) ?? []);
    const first = firstWithoutNearMatch(lost, gained, tolerance);
    if (!first) continue;
    const key = textOf(first.pair[0]);
    const valuesIn = (records: readonly Printed[]): unknown[] =>
      records.filter(({ pair }) => textOf(pair[0]) === key).map(({ pair }) => pair[1]);
    return { path, key: first.pair[0], before: valuesIn(lost), after: valuesIn(gained) };
  }
  return undefined;
}

interface Printed {
  readonly pair: Pair;
  readonly text: string;
}

/** What is left on each side once equal records have been paired off. */
function unmatched(before: readonly Pair[], after: readonly Pair[]): [Printed[], Printed[]] {
  const print = (pair: Pair): Printed => ({ pair, text: `${textOf(pair[0])} ${textOf(pair[1])}` });
  const [left, right] = [before.map(print), after.map(print)];
  return [without(left, right), without(right, left)];
}

function without(records: readonly Printed[], others: readonly Printed[]): Printed[] {
  const counts = new Map<string, number>();
  for (const { text } of others) counts.set(text, (counts.get(text) ?? 0) + 1);
  return records.filter(({ text }) => {
    const count = counts.get(text) ?? 0;
    counts.set(text, count - 1);
    return count <= 0;
  });
}

function firstWithoutNearMatch(lost: Printed[], gained: Printed[], tolerance: Tolerance): Printed | undefined {
  if (tolerance === EXACT) return lost[0] ?? gained[0];
  const candidates = gained.map((record) => ({ record, pieces: record.text.split(NUMBER) }));
  for (const record of lost) {
    const pieces = record.text.split(NUMBER);
    const match = candidates.findIndex((candidate) => isNear(pieces, candidate.pieces, tolerance));
    if (match < 0) return record;
    candidates.splice(match, 1);
  }
  return candidates[0]?.record;
}

/** The odd pieces are numbers. They are found in the text, since jobs often print a sum into a string. */
function isNear(a: readonly string[], b: readonly string[], { relative, absolute }: Tolerance): boolean {
  if (a.length !== b.length) return false;
  return a.every((piece, i) => {
    if (piece === b[i]) return true;
    const [x, y] = [Number(piece), Number(b[i])];
    if (i % 2 === 0 || (Number.isSafeInteger(x) && Number.isSafeInteger(y) && x !== y)) return false;
    return Math.abs(x - y) <= Math.max(absolute, relative * Math.max(Math.abs(x), Math.abs(y)));
  });
}

/** By the precision of the values that are shuffled, and by the largest fraction among them. */
export function toleranceFor(valueType: string, shuffled: readonly Pair[]): Tolerance {
  const largest = shuffled.reduce((most, [, value]) => Math.max(most, largestFraction(value)), 0);
  const relative = /\bt\.float\b/.test(valueType) ? 1e-4 : 1e-9;
  return { relative, absolute: (largest * relative) / 100 };
}

function largestFraction(value: unknown): number {
  if (typeof value === "number") return Number.isInteger(value) || !Number.isFinite(value) ? 0 : Math.abs(value);
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return 0;
  return Object.values(value).reduce((most: number, member) => Math.max(most, largestFraction(member)), 0);
}
