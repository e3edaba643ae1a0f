// The keys at which a total order passes from one reducer to the next: how they are chosen, travel and are searched.
import { ByteWriter } from "../base/byte-writer.js";
import { compareBytes, type Memory } from "../base/bytes.js";
import type { Keys } from "./keys.js";

/** The key memory[start, end). */
export interface PlacedKey {
  readonly memory: Memory;
  readonly start: number;
  readonly end: number;
  /** Only if the job has a comparator. */
  readonly decoded: unknown;
}

/** Orders and groups single keys as the shuffle orders and groups records. */
export class KeyComparison {
  private readonly decodes: boolean;

  constructor(private readonly keys: Keys) {
    this.decodes = keys.order !== undefined || keys.grouping.order !== undefined;
  }

  /** The results share one block of memory. */
  keep(encoded: readonly Uint8Array[]): PlacedKey[] {
    const out = new ByteWriter(encoded.reduce((total, { length }) => total + length, 0));
    return encoded.map((key) => {
      out.bytes(key);
      return this.borrow(out.memory, out.length - key.length, out.length);
    });
  }

  borrow(memory: Memory, start: number, end: number): PlacedKey {
    return { memory, start, end, decoded: this.decodes ? this.keys.decode(memory, start, end) : undefined };
  }

  compare(a: PlacedKey, b: PlacedKey): number {
    const { order } = this.keys;
    return order
      ? order.compare(a.decoded, b.decoded)
      : compareBytes(a.memory, a.start, a.end, b.memory, b.start, b.end);
  }

  /** `a` sorts no later than `b`. */
  sameGroup(a: PlacedKey, b: PlacedKey): boolean {
    const { order, prefixEnd } = this.keys.grouping;
    if (order) return order.compare(a.decoded, b.decoded) === 0;
    if (!prefixEnd) return this.compare(a, b) === 0;
    const length = prefixEnd({ memory: b.memory, keyStart: b.start, valueStart: b.end, end: b.end }) - b.start;
    const end = Math.min(a.start + length, a.end);
    return compareBytes(a.memory, a.start, end, b.memory, b.start, b.start + length) === 0;
  }
}

/** A comma follows each key, so that an empty key differs from no key. */
export function formatCutPoints(cuts: readonly PlacedKey[]): string {
  return cuts.map(({ memory, start, end }) => `${memory.bytes.toString("base64", start, end)},`).join("");
}

/**
 * Cuts a sample of encoded keys into parts of about one size, between groups. Each part aims at its share of what is
 * left, so a very common key costs the others no balance. Too few groups give too few cuts: the last parts stay empty.
 */
export function chooseCutPoints(keys: Keys, sample: readonly Uint8Array[]): string {
  const comparison = new KeyComparison(keys);
  const sorted = comparison.keep(sample).sort((a, b) => comparison.compare(a, b));
  const cuts: PlacedKey[] = [];
  let partStart = 0;
  for (let start = 0, end = 1; start < sorted.length && cuts.length + 1 < keys.partitions; start = end++) {
    while (end < sorted.length && comparison.sameGroup(sorted[end - 1]!, sorted[end]!)) end++;
    const share = (sorted.length - partStart) / (keys.partitions - cuts.length);
    if (start === partStart || (start + end) / 2 - partStart <= share) continue;
    cuts.push(sorted[start]!);
    partStart = start;
  }
  return formatCutPoints(cuts);
}

/** Hadoop's TotalOrderPartitioner: a key goes after every cut that it is not less than. So does the cut's whole group. */
export function rangePartitioner(keys: Keys, cutPoints: string): Keys["partitionOf"] {
  const comparison = new KeyComparison(keys);
  const encoded = cutPoints.split(",").slice(0, -1);
  const cuts = comparison.keep(encoded.map((key) => Buffer.from(key, "base64")));
  const groupsSpanKeys = keys.grouping.prefixEnd !== undefined || keys.grouping.order !== keys.order;
  return (memory, start, end) => {
    const key = comparison.borrow(memory, start, end);
    let low = 0;
    for (let high = cuts.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (comparison.compare(key, cuts[middle]!) < 0) high = middle;
      else low = middle + 1;
    }
    while (groupsSpanKeys && low < cuts.length && comparison.sameGroup(key, cuts[low]!)) low++;
    return low;
  };
}
