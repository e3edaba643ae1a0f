// The large buffers that one map attempt leaves to the next on its thread, because fresh pages are slow to touch.
import type { KeyTable } from "../shuffle/key-table.js";
import type { SortBuffer } from "../shuffle/sort-buffer.js";

interface Kept {
  sortBuffer?: SortBuffer;
  /** With what was learnt of the keys. */
  combining?: { table: KeyTable; budget: number; recordsToBypass: number };
}

let kept: Kept = {};

export function keep<Name extends keyof Kept>(name: Name, value: Kept[Name]): void {
  kept[name] = value;
}

/** Nothing else can take it until it is kept again. */
export function takeKept<Name extends keyof Kept>(name: Name): Kept[Name] {
  const value = kept[name];
  kept[name] = undefined;
  return value;
}

/** Once the maps are over, the memory is better left to the reducer. */
export function dropKept(): void {
  kept = {};
}
