// A stable sort of records by key bytes, which reads a key only once for every seven bytes that it needs.
//
// Each record has an entry of three integers: [high, low, pointer]. `high` and `low` hold seven key bytes,
// padded with zeros, and then a tag: how many of the seven are real, or MORE if the key goes on. So entries
// compare as unsigned 64-bit numbers, and only those that tie with the tag MORE need their next seven bytes.

/** Integers in an entry. */
export const ENTRY = 3;
export const POINTER = 2;

export const PREFIX_BYTES = 7;
const MORE = 8;
const INSERTION_SORT_BELOW = 24 * ENTRY;
const MAX_DIGIT_BITS = 11;

const bucketEnds = new Int32Array(1 << MAX_DIGIT_BITS);

export function prefixHigh(view: DataView, start: number, length: number): number {
  return length >= 4 ? view.getInt32(start) : view.getInt32(start) & ~(-1 >>> (length << 3));
}

export function prefixLow(view: DataView, start: number, length: number): number {
  if (length > PREFIX_BYTES) return (view.getInt32(start + 4) & ~0xff) | MORE;
  return length <= 4 ? length : (view.getInt32(start + 4) & ~(-1 >>> ((length - 4) << 3))) | length;
}

export function keyGoesOn(low: number): boolean {
  return (low & 0xff) === MORE;
}

/** Keeps `touchKeys` from being optimised away. */
const touched = new Int32Array(1);

/** Loads the byte at `offset` from each key. No load waits for another, so their cache misses overlap. */
export function touchKeys(bytes: Uint8Array, entries: Int32Array, from: number, to: number, offset: number): void {
  let seen = 0;
  for (let i = from + POINTER; i + 3 * ENTRY < to; i = (i + 4 * ENTRY) | 0) {
    seen |= bytes[(entries[i]! + offset) | 0]! | bytes[(entries[(i + ENTRY) | 0]! + offset) | 0]!;
    seen |= bytes[(entries[(i + 2 * ENTRY) | 0]! + offset) | 0]! | bytes[(entries[(i + 3 * ENTRY) | 0]! + offset) | 0]!;
  }
  touched[0] = seen;
}

/**
 * Sorts entries[from, to), whose prefixes hold the start of each key. A pointer is where the key starts in
 * `view`; the integer before the key is its length. `spare` is as long as `entries`.
 */
export function sortEntries(view: DataView, entries: Int32Array, spare: Int32Array, from: number, to: number): void {
  // Ranges still to sort, as (from, to, depth). Each range's keys agree in their first `depth` bytes.
  const pending = [from, to, 0];
  while (pending.length > 0) {
    const depth = pending.pop()!;
    const end = pending.pop()!;
    const start = pending.pop()!;
    if (end - start < INSERTION_SORT_BELOW) {
      insertionSort(entries, start, end);
      queueTies(view, entries, start, end, depth, pending);
    } else if (!distribute(entries, spare, start, end, depth, pending)) {
      queueTies(view, entries, start, end, depth, pending);
    }
  }
}

function insertionSort(entries: Int32Array, start: number, end: number): void {
  for (let i = start + ENTRY; i < end; i += ENTRY) {
    const high = entries[i]!;
    const low = entries[i + 1]!;
    const pointer = entries[i + POINTER]!;
    let at = i;
    for (; at > start; at -= ENTRY) {
      const before = entries[at - ENTRY]!;
      if (before === high ? entries[at - ENTRY + 1]! >>> 0 <= low >>> 0 : before >>> 0 < high >>> 0) break;
      entries[at] = before;
      entries[at + 1] = entries[at - ENTRY + 1]!;
      entries[at + POINTER] = entries[at - ENTRY + POINTER]!;
    }
    entries[at] = high;
    entries[at + 1] = low;
    entries[at + POINTER] = pointer;
  }
}

/** In a range that is in prefix order, loads the next seven bytes of each group of ties and queues it. */
function queueTies(
  view: DataView,
  entries: Int32Array,
  start: number,
  end: number,
  depth: number,
  pending: number[],
): void {
  const deeper = depth + PREFIX_BYTES;
  for (let first = start, after = start; first < end; first = after) {
    const high = entries[first]!;
    const low = entries[first + 1]!;
    do after += ENTRY;
    while (after < end && entries[after] === high && entries[after + 1] === low);
    if (after - first === ENTRY || !keyGoesOn(low)) continue;
    for (let i = first; i < after; i += ENTRY) {
      const key = entries[i + POINTER]!;
      const left = view.getInt32(key - 4, true) - deeper;
      entries[i] = prefixHigh(view, key + deeper, left);
      entries[i + 1] = prefixLow(view, key + deeper, left);
    }
    pending.push(first, after, deeper);
  }
}

/** One radix pass on the highest bits that differ, which queues its buckets. False if all prefixes are equal. */
function distribute(
  entries: Int32Array,
  spare: Int32Array,
  start: number,
  end: number,
  depth: number,
  pending: number[],
): boolean {
  let highDifference = 0;
  let lowDifference = 0;
  const firstHigh = entries[start]!;
  const firstLow = entries[start + 1]!;
  for (let i = start; i < end; i += ENTRY) {
    highDifference |= entries[i]! ^ firstHigh;
    lowDifference |= entries[i + 1]! ^ firstLow;
  }
  if ((highDifference | lowDifference) === 0) return false;

  const word = highDifference !== 0 ? 0 : 1;
  const bits = Math.min(MAX_DIGIT_BITS, 30 - Math.clz32(end - start));
  const shift = Math.max(0, 32 - Math.clz32(highDifference || lowDifference) - bits);
  const mask = (1 << bits) - 1;

  const ends = bucketEnds.fill(0, 0, mask + 1);
  for (let i = start + word; i < end; i += ENTRY) ends[(entries[i]! >>> shift) & mask]! += ENTRY;
  for (let bucket = 0, at = start; bucket <= mask; bucket++) {
    const size = ends[bucket]!;
    if (size > ENTRY) pending.push(at, at + size, depth);
    ends[bucket] = at;
    at += size;
  }
  for (let i = start; i < end; i += ENTRY) {
    const bucket = (entries[i + word]! >>> shift) & mask;
    const at = ends[bucket]!;
    ends[bucket] = at + ENTRY;
    spare[at] = entries[i]!;
    spare[at + 1] = entries[i + 1]!;
    spare[at + POINTER] = entries[i + POINTER]!;
  }
  entries.set(spare.subarray(start, end), start);
  return true;
}
