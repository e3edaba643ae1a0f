// Numbers distinct keys 0, 1, 2... in the order in which they first come, so that a combiner can keep
// its state in plain arrays. Open addressing; a short key lives in its slot, so most look-ups touch one cache line.
import { ByteWriter } from "../base/byte-writer.js";
import { compareBytes, type Memory } from "../base/bytes.js";

/** The most keys in one call of `lookUp`. */
export const BATCH = 512;

// A slot is four integers. The first three hold the key's first twelve bytes, padded with zeros; for a longer
// key the third holds a hash of the rest. The fourth is the key's number plus one, then its length in LENGTH_BITS.
const SLOT = 4;
const INLINE_BYTES = 12;
const LENGTH_BITS = 4;
const LENGTH_MASK = (1 << LENGTH_BITS) - 1;
const MAX_LOAD = 0.75;
/** Where a slot's key is in `keys`. */
const KEY_BYTES_PER_SLOT = 10;
const BYTES_PER_SLOT = 4 * SLOT + KEY_BYTES_PER_SLOT + MAX_LOAD * (4 + 8);

/** By key length: which bits of each of the three words belong to the key. */
const WORD_MASKS = Int32Array.from({ length: (INLINE_BYTES + 1) * SLOT }, (_, i) => {
  const bytes = (i >> 2) - 4 * (i & 3);
  return bytes >= 4 ? -1 : bytes <= 0 ? 0 : (1 << (8 * bytes)) - 1;
});

/** Random, so that no input can be built to collide. Key numbers do not depend on it. */
const SEED = (Math.random() * 2 ** 30) | 0;

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function hashWords(first: number, second: number, third: number, length: number): number {
  return Math.imul(mix(mix(mix(SEED + length, first), second), third), 0x85ebca6b);
}

/** For at least four bytes. The last word overlaps the one before it, so that no padding is read. */
function hashRange(view: DataView, start: number, end: number): number {
  let hash = SEED + end - start;
  for (let at = start; at < end - 4; at += 4) hash = mix(hash, view.getInt32(at, true));
  return mix(hash, view.getInt32(end - 4, true));
}

export class KeyTable {
  size = 0;
  /** Key `id` is `keys[keyBounds[id], keyBounds[id + 1])`. */
  readonly keys: ByteWriter;
  readonly keyBounds: Int32Array;
  /** The most keys that the table ever holds. */
  readonly capacity: number;
  private readonly maxSlots: number;
  /** The first `1 << (32 - shift)` slots are in use, so that few keys share few cache lines. */
  private readonly slots: Int32Array;
  private shift = 32 - Math.log2(4 * BATCH);
  /** The batch's keys in the form of slots. */
  private readonly probes = new Int32Array(BATCH * SLOT);
  private readonly homes = new Int32Array(BATCH);

  /** `budget` covers the table and eight bytes of the caller's for each key. */
  constructor(budget: number) {
    const slotBits = Math.floor(Math.log2(budget / BYTES_PER_SLOT));
    this.maxSlots = 2 ** Math.min(Math.max(slotBits, 32 - this.shift), 26);
    this.slots = new Int32Array(this.maxSlots * SLOT);
    this.capacity = this.maxSlots * MAX_LOAD;
    this.keyBounds = new Int32Array(this.capacity + 1);
    this.keys = new ByteWriter(this.maxSlots * KEY_BYTES_PER_SLOT * 2);
  }

  /** True if the next batch might not fit. */
  get isFull(): boolean {
    return this.size + BATCH > this.capacity || this.keys.length > this.maxSlots * KEY_BYTES_PER_SLOT;
  }

  private get slotCount(): number {
    return 1 << (32 - this.shift);
  }

  clear(): void {
    if (this.size > 0) this.slots.fill(0, 0, this.slotCount * SLOT);
    this.size = 0;
    this.keys.length = 0;
  }

  /** Sets `ids[i]` to the number of the key `memory[bounds[i], bounds[i + 1])`, adding those that are new. */
  lookUp(memory: Memory, bounds: Int32Array, count: number, ids: Int32Array): void {
    if (this.size + count > this.slotCount / 2 && this.slotCount < this.maxSlots) this.grow();
    this.prepare(memory.view, bounds, 0, count);
    const { slots, probes, homes } = this;
    // Nothing here depends on the load before it, so the cache misses of a whole batch overlap.
    for (let i = 0; i < count; i++) ids[i] = slots[homes[i]! + 3]!;

    const wrap = this.slotCount * SLOT - 1;
    for (let i = 0, probe = 0; i < count; i++, probe += SLOT) {
      const length = probes[probe + 3]!;
      for (let slot = homes[i]!; ; slot = (slot + SLOT) & wrap) {
        const tag = slots[slot + 3]!;
        const difference =
          (slots[slot]! ^ probes[probe]!) |
          (slots[slot + 1]! ^ probes[probe + 1]!) |
          (slots[slot + 2]! ^ probes[probe + 2]!) |
          ((tag & LENGTH_MASK) ^ length);
        if (tag === 0) {
          ids[i] = this.size;
          this.occupy(slot, probe, this.size);
          this.keys.copy(memory, bounds[i]!, bounds[i + 1]!);
          this.keyBounds[++this.size] = this.keys.length;
          break;
        }
        if (difference !== 0) continue;
        const id = (tag >> LENGTH_BITS) - 1;
        if (length > INLINE_BYTES && !this.restEquals(id, memory, bounds[i]!, bounds[i + 1]!)) continue;
        ids[i] = id;
        break;
      }
    }
  }

  /** Fills `probes` and `homes` for `count` keys, the first of which is at `bounds[first]`. */
  private prepare(view: DataView, bounds: Int32Array, first: number, count: number): void {
    const { probes, homes, shift } = this;
    for (let i = 0, probe = 0; i < count; i++, probe += SLOT) {
      const start = bounds[first + i]!;
      const end = bounds[first + i + 1]!;
      let length = end - start;
      let a = view.getInt32(start, true);
      let b = view.getInt32(start + 4, true);
      let c = view.getInt32(start + 8, true);
      if (length <= INLINE_BYTES) {
        a &= WORD_MASKS[length * SLOT]!;
        b &= WORD_MASKS[length * SLOT + 1]!;
        c &= WORD_MASKS[length * SLOT + 2]!;
      } else {
        c = hashRange(view, start + 8, end);
        length = INLINE_BYTES + 1;
      }
      probes[probe] = a;
      probes[probe + 1] = b;
      probes[probe + 2] = c;
      probes[probe + 3] = length;
      homes[i] = (hashWords(a, b, c, length) >>> shift) * SLOT;
    }
  }

  private occupy(slot: number, probe: number, id: number): void {
    const { slots, probes } = this;
    slots[slot] = probes[probe]!;
    slots[slot + 1] = probes[probe + 1]!;
    slots[slot + 2] = probes[probe + 2]!;
    slots[slot + 3] = ((id + 1) << LENGTH_BITS) | probes[probe + 3]!;
  }

  private restEquals(id: number, memory: Memory, start: number, end: number): boolean {
    const { keyBounds } = this;
    return compareBytes(this.keys.memory, keyBounds[id]! + 8, keyBounds[id + 1]!, memory, start + 8, end) === 0;
  }

  private grow(): void {
    this.slots.fill(0, 0, this.slotCount * SLOT);
    this.shift--;
    const wrap = this.slotCount * SLOT - 1;
    for (let first = 0; first < this.size; first += BATCH) {
      const count = Math.min(BATCH, this.size - first);
      this.prepare(this.keys.memory.view, this.keyBounds, first, count);
      for (let i = 0; i < count; i++) {
        let slot = this.homes[i]!;
        while (this.slots[slot + 3] !== 0) slot = (slot + SLOT) & wrap;
        this.occupy(slot, i * SLOT, first + i);
      }
    }
  }
}
