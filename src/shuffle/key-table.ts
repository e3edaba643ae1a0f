// A hash table from key bytes to one number each, for combining. It uses open addressing, and a short key
// lives in its slot beside its number, so that most look-ups touch one cache line.
import { ByteWriter } from "../base/byte-writer.js";
import { compareBytes, Memory } from "../base/bytes.js";

/** The most keys in one call of `lookUp`. */
export const BATCH = 512;

// A slot is eight 32-bit words:
//   0-3  a key of up to 15 bytes, padded with zeros, and then its length plus one. All zero if the slot is empty.
//        For a longer key: its first 8 bytes, a hash of the rest, and LONG.
//   4-5  where a longer key starts and ends in `longKeys`
//   6-7  the number
const SLOT = 8;
const SLOT_BYTES = 4 * SLOT;
const INLINE_BYTES = 15;
const LONG = -1;
const MIN_SLOT_BITS = 11;
const MAX_LOAD = 0.6;
const LONG_KEY_BYTES_PER_SLOT = 12;

/** By key length: which bits of each of the four words belong to the key. */
const WORD_MASKS = Int32Array.from({ length: (INLINE_BYTES + 1) * 4 }, (_, i) => {
  const bytes = (i >> 2) - 4 * (i & 3);
  return bytes >= 4 ? -1 : bytes <= 0 ? 0 : (1 << (8 * bytes)) - 1;
});

// Scratch for one call of `lookUp`. V8 reaches a constant array in half the instructions that a field takes.
/** The first four words of each key's slot. */
const probes = new Int32Array(BATCH * 4);
/** Where the search for each key starts. */
const homes = new Int32Array(BATCH + 8);

/** Random, so that no input can be built to collide. */
const SEED = (Math.random() * 2 ** 30) | 0;

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function homeOf(a: number, b: number, c: number, d: number, shift: number): number {
  return (Math.imul(mix(mix(mix(mix(SEED, a), b), c), d), 0x85ebca6b) >>> shift) << 3;
}

/** For at least four bytes. The last word overlaps the one before it, so that no padding is read. */
function hashRange(view: DataView, start: number, end: number): number {
  let hash = SEED + end - start;
  for (let at = start; at < end - 4; at += 4) hash = mix(hash, view.getInt32(at, true));
  return mix(hash, view.getInt32(end - 4, true));
}

function prepareProbes(view: DataView, bounds: Int32Array, count: number, shift: number): void {
  for (let i = 0, start = bounds[0]!; i < count; i++) {
    const end = bounds[i + 1]!;
    const length = (end - start) | 0;
    let a = view.getInt32(start, true);
    let b = view.getInt32(start + 4, true);
    let c = view.getInt32(start + 8, true);
    let d = LONG;
    if (length <= INLINE_BYTES) {
      a &= WORD_MASKS[length << 2]!;
      b &= WORD_MASKS[(length << 2) | 1]!;
      c &= WORD_MASKS[(length << 2) | 2]!;
      d = (view.getInt32(start + 12, true) & WORD_MASKS[(length << 2) | 3]!) | ((length + 1) << 24);
    } else {
      c = hashRange(view, start + 8, end);
    }
    probes[i << 2] = a;
    probes[(i << 2) | 1] = b;
    probes[(i << 2) | 2] = c;
    probes[(i << 2) | 3] = d;
    homes[i] = homeOf(a, b, c, d, shift);
    start = end;
  }
  homes.fill(0, count, count + 8);
}

/** Loads each home slot. No load waits for another, so their cache misses overlap; unrolling lets more do so. */
function fetchHomes(words: Int32Array, count: number): void {
  let seen = 0;
  for (let i = 0; i < count; i += 8) {
    seen |= words[homes[i]!]! | words[homes[i | 1]!]! | words[homes[i | 2]!]! | words[homes[i | 3]!]!;
    seen |= words[homes[i | 4]!]! | words[homes[i | 5]!]! | words[homes[i | 6]!]! | words[homes[i | 7]!]!;
  }
  homes[count] = seen;
}

export class KeyTable {
  size = 0;
  /** Each key's number is at its place in here. Replaced when the table grows. */
  numbers!: Float64Array;
  /** The most keys that the table ever holds. */
  readonly capacity: number;
  private slots!: Memory;
  private words!: Int32Array;
  private slotBits = 0;
  private readonly maxSlotBits: number;
  private readonly longKeys = new ByteWriter();

  constructor(budget: number) {
    const affordable = Math.floor(Math.log2(budget / (SLOT_BYTES + LONG_KEY_BYTES_PER_SLOT)));
    this.maxSlotBits = Math.max(affordable, MIN_SLOT_BITS);
    this.capacity = Math.floor(2 ** this.maxSlotBits * MAX_LOAD);
    this.allocate(MIN_SLOT_BITS);
  }

  /** True if the next batch might not fit. */
  get isFull(): boolean {
    return this.size + BATCH > this.capacity || this.longKeys.length > LONG_KEY_BYTES_PER_SLOT << this.maxSlotBits;
  }

  /** A table that was nearly empty shrinks, so that small tasks after a large one stay cheap. */
  clear(): void {
    if (this.size < 2 ** (this.slotBits - 7) && this.slotBits > MIN_SLOT_BITS) this.allocate(MIN_SLOT_BITS);
    else this.words.fill(0);
    this.size = 0;
    this.longKeys.length = 0;
  }

  /**
   * Sets `places[i]` to the place of the key `memory[bounds[i], bounds[i + 1])`, or to `~place` if the key
   * is new. Places hold until the next call.
   */
  lookUp(memory: Memory, bounds: Int32Array, count: number, places: Int32Array): void {
    if (this.size + count > 2 ** (this.slotBits - 1) && this.slotBits < this.maxSlotBits) this.grow();
    const { words } = this;
    const wrap = (words.length - 1) | 0;
    prepareProbes(memory.view, bounds, count, 32 - this.slotBits);
    fetchHomes(words, count);
    for (let i = 0; i < count; i++) {
      const a = probes[i << 2]!;
      const b = probes[(i << 2) | 1]!;
      const c = probes[(i << 2) | 2]!;
      const d = probes[(i << 2) | 3]!;
      for (let slot = homes[i]!; ; slot = (slot + SLOT) & wrap) {
        const tag = words[slot | 3]!;
        if (((words[slot]! ^ a) | (words[slot | 1]! ^ b) | (words[slot | 2]! ^ c) | (tag ^ d)) === 0) {
          if (d === LONG && !this.holdsLongKey(slot, memory, bounds[i]!, bounds[i + 1]!)) continue;
          places[i] = (slot >> 1) | 3;
          break;
        }
        if (tag !== 0) continue;
        words[slot] = a;
        words[slot | 1] = b;
        words[slot | 2] = c;
        words[slot | 3] = d;
        if (d === LONG) this.keepLongKey(slot, memory, bounds[i]!, bounds[i + 1]!);
        this.size++;
        places[i] = ~((slot >> 1) | 3);
        break;
      }
    }
  }

  /** The place of the next key after `place`, in no useful order; -1 comes before the first and after the last. */
  nextPlace(place: number): number {
    const { words } = this;
    for (let slot = (place + 1) << 1; slot < words.length; slot += SLOT) {
      if (words[slot | 3] !== 0) return (slot >> 1) | 3;
    }
    return -1;
  }

  /** Appends the key at `place` to `out`. */
  copyKey(place: number, out: ByteWriter): void {
    const slot = (place & ~3) << 1;
    const tag = this.words[slot | 3]!;
    if (tag === LONG) out.copy(this.longKeys.memory, this.words[slot | 4]!, this.words[slot | 5]!);
    else out.copy(this.slots, slot << 2, (slot << 2) + (tag >> 24) - 1);
  }

  private holdsLongKey(slot: number, memory: Memory, start: number, end: number): boolean {
    const { words } = this;
    return compareBytes(this.longKeys.memory, words[slot | 4]! + 8, words[slot | 5]!, memory, start + 8, end) === 0;
  }

  private keepLongKey(slot: number, memory: Memory, start: number, end: number): void {
    this.words[slot | 4] = this.longKeys.length;
    this.longKeys.copy(memory, start, end);
    this.words[slot | 5] = this.longKeys.length;
  }

  private allocate(slotBits: number): void {
    this.slotBits = slotBits;
    this.slots = new Memory(SLOT_BYTES << slotBits);
    this.words = new Int32Array(this.slots.bytes.buffer, 0, SLOT << slotBits).fill(0);
    this.numbers = new Float64Array(this.slots.bytes.buffer, 0, (SLOT / 2) << slotBits);
  }

  private grow(): void {
    const old = this.words;
    this.allocate(Math.min(this.slotBits + 3, this.maxSlotBits));
    const { words } = this;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from | 3] === 0) continue;
      let slot = homeOf(old[from]!, old[from | 1]!, old[from | 2]!, old[from | 3]!, 32 - this.slotBits);
      while (words[slot | 3] !== 0) slot = (slot + SLOT) & (words.length - 1);
      for (let word = 0; word < SLOT; word++) words[slot | word] = old[from | word]!;
    }
  }
}
