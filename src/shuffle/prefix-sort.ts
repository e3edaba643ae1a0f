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
const TIES_AT_ONCE = 32;
const LOAD_BATCH = 128;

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
export function touchKeys(view: DataView, entries: Int32Array, from: number, to: number, offset: number): void {
  let seen = 0;
  for (let i = from + POINTER; i + 3 * ENTRY < to; i = (i + 4 * ENTRY) | 0) {
    seen |= view.getInt8((entries[i]! + offset) | 0) | view.getInt8((entries[(i + ENTRY) | 0]! + offset) | 0);
    seen |=
      view.getInt8((entries[(i + 2 * ENTRY) | 0]! + offset) | 0) |
      view.getInt8((entries[(i + 3 * ENTRY) | 0]! + offset) | 0);
  }
  touched[0] = seen;
}

/**
 * Sorts entries[from, to), whose prefixes hold the start of each key. A pointer is where the key starts in
 * `view`; the integer before the key is its length. `spare` is as long as `entries`.
 */
export function sortEntries(view: DataView, entries: Int32Array, spare: Int32Array, from: number, to: number): void {
  // Ranges as (from, to, depth). Each range's keys agree in their first `depth` bytes.
  const pending = [from, to, 0];
  // Ranges that need their next seven bytes before they can be sorted. They wait so as to fetch together.
  const tied: number[] = [];
  while (pending.length > 0) {
    const depth = pending.pop()!;
    const end = pending.pop()!;
    const start = pending.pop()!;
    const isSmall = end - start < INSERTION_SORT_BELOW;
    if (isSmall) insertionSort(entries, start, end);
    if (isSmall || !distribute(entries, spare, start, end, depth, pending)) findTies(entries, start, end, depth, tied);
    if (tied.length >= 3 * TIES_AT_ONCE || pending.length === 0) loadPrefixes(view, entries, tied, pending);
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

/** Adds the groups of ties in a range that is in prefix order to `tied`. */
function findTies(entries: Int32Array, start: number, end: number, depth: number, tied: number[]): void {
  for (let first = start, after = start; first < end; first = after) {
    const high = entries[first]!;
    const low = entries[first + 1]!;
    do after += ENTRY;
    while (after < end && entries[after] === high && entries[after + 1] === low);
    if (after - first > ENTRY && keyGoesOn(low)) tied.push(first, after, depth + PREFIX_BYTES);
  }
}

/** Scratch for `loadPrefixes`: [entry, depth, pointer] for each key whose next seven bytes are wanted. */
const batch = new Int32Array(LOAD_BATCH * ENTRY);

/** Gives the `tied` ranges their next prefixes, and moves them to `pending`. */
function loadPrefixes(view: DataView, entries: Int32Array, tied: number[], pending: number[]): void {
  let size = 0;
  while (tied.length > 0) {
    const depth = tied.pop()!;
    const end = tied.pop()!;
    const start = tied.pop()!;
    pending.push(start, end, depth);
    for (let i = start; i < end; i += ENTRY) {
      batch[size] = i;
      batch[size + 1] = depth;
      batch[size + POINTER] = entries[i + POINTER]!;
      size += ENTRY;
      if (size < batch.length) continue;
      loadBatch(view, entries, size);
      size = 0;
    }
  }
  loadBatch(view, entries, size);
}

function loadBatch(view: DataView, entries: Int32Array, size: number): void {
  touchKeys(view, batch, 0, size, 0);
  for (let at = 0; at < size; at += ENTRY) {
    const i = batch[at]!;
    const depth = batch[at + 1]!;
    const key = batch[at + POINTER]!;
    const left = view.getInt32(key - 4, true) - depth;
    entries[i] = prefixHigh(view, key + depth, left);
    entries[i + 1] = prefixLow(view, key + depth, left);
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
