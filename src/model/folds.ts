// Reducers that merge a key's values into one. The engine knows them, and so can fold in place.
import type { Context } from "./context.js";

export interface Folding<V> {
  merge(a: V, b: V): V;
  /** The merge of one or more values. */
  all(values: Iterable<V>): V;
}

type Numeric = number | bigint;
type Fold<V> = <K>(key: K, values: Iterable<V>, context: Context<K, V>) => void;
type NumericFold = <K, V extends Numeric>(key: K, values: Iterable<V>, context: Context<K, V>) => void;

const foldings = new WeakMap<object, Folding<unknown>>();

/** How `reducer` folds, if it is `sum`, `min`, `max` or made by `fold`. */
export function foldingOf(reducer: object | undefined): Folding<unknown> | undefined {
  return reducer && foldings.get(reducer);
}

function register<V>(folding: Folding<V>): Fold<V> {
  const reducer: Fold<V> = (key, values, context) => context.write(key, folding.all(values));
  foldings.set(reducer, folding);
  return reducer;
}

/** A reducer or combiner from a merge of two values. `merge` must be associative; `a` came before `b`. */
export function fold<V>(merge: (a: V, b: V) => V): Fold<V> {
  return register({
    merge,
    all(values) {
      let result: V | undefined;
      let first = true;
      for (const value of values) {
        result = first ? value : merge(result as V, value);
        first = false;
      }
      return result as V;
    },
  });
}

/** Whole numbers stay exact even if the running total passes 2^53 and comes back. */
function addAll(values: Iterable<Numeric>): Numeric {
  let total = -0;
  let carried: bigint | undefined;
  let bigints = false;
  for (const value of values) {
    if (typeof value === "bigint") {
      carried = (carried ?? 0n) + value;
      bigints = true;
    } else if (Math.abs(total + value) > Number.MAX_SAFE_INTEGER && Number.isSafeInteger(total)) {
      carried = (carried ?? 0n) + BigInt(total);
      total = value;
    } else {
      total += value;
    }
  }
  if (carried === undefined) return total;
  if (bigints) return carried;
  return Number.isInteger(total) ? Number(carried + BigInt(total)) : Number(carried) + total;
}

export const sum = register<Numeric>({ merge: (a, b) => (a as number) + (b as number), all: addAll }) as NumericFold;

// Math.min and Math.max get NaN and -0 right, but refuse bigints.
export const min = fold<Numeric>((a, b) => {
  if (typeof a === "number") return Math.min(a, b as number);
  return a - (b as bigint) > 0n ? b : a;
}) as NumericFold;

export const max = fold<Numeric>((a, b) => {
  if (typeof a === "number") return Math.max(a, b as number);
  return a - (b as bigint) < 0n ? b : a;
}) as NumericFold;

export function needsNumbers(reducer: unknown): boolean {
  return reducer === sum || reducer === min || reducer === max;
}
