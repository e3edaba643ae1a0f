// Holds map output in one block of memory, and hands it back sorted by partition and then by key.
//
// Records grow from the front, each as [partition][value length][key length][key][value].
// Their sort entries are built behind the last record, so one budget covers both.
import { ByteWriter } from "../base/byte-writer.js";
import type { Memory } from "../base/bytes.js";
import type { KeyOrder, RecordCursor } from "./cursor.js";
import { ENTRY, POINTER, prefixHigh, prefixLow, sortEntries, touchKeys } from "./prefix-sort.js";

// Where the header's fields are, counted back from the key.
const PARTITION = 12;
const VALUE_LENGTH = 8;
const KEY_LENGTH = 4;
const HEADER_BYTES = 12;

/** An entry and its spare. */
const ENTRY_BYTES = 2 * 4 * ENTRY;
/** Decoded keys live on the heap, where each is taken to need this much more than its bytes. */
const DECODED_KEY_BYTES = 160;

export class SortBuffer {
  /** Callers encode into this, between `begin` and `commit`. */
  readonly out: ByteWriter;
  private limit = 0;
  private order: KeyOrder | undefined;
  private recordOverhead = ENTRY_BYTES;
  private counts = new Int32Array(0);
  private count = 0;

  /** Pages that are never touched cost nothing, so `capacity` can leave room for one large record past the limit. */
  constructor(readonly capacity: number) {
    this.out = new ByteWriter(capacity);
  }

  /** Empties the buffer for a new task. */
  reset(limit: number, partitions: number, order: KeyOrder | undefined): void {
    this.limit = order ? limit / 2 : limit;
    this.order = order;
    this.recordOverhead = order ? DECODED_KEY_BYTES : ENTRY_BYTES;
    this.counts = new Int32Array(partitions);
    this.clear();
  }

  clear(): void {
    this.out.length = 0;
    this.count = 0;
    this.counts.fill(0);
  }

  get isEmpty(): boolean {
    return this.count === 0;
  }

  get isFull(): boolean {
    return this.out.length + this.count * this.recordOverhead >= this.limit;
  }

  /** Returns where the key will start. */
  begin(): number {
    this.out.reserve(HEADER_BYTES);
    this.out.length += HEADER_BYTES;
    return this.out.length;
  }

  commit(keyStart: number, valueStart: number, partition: number): void {
    const { view } = this.out.memory;
    view.setInt32(keyStart - PARTITION, partition, true);
    view.setInt32(keyStart - VALUE_LENGTH, this.out.length - valueStart, true);
    view.setInt32(keyStart - KEY_LENGTH, valueStart - keyStart, true);
    this.counts[partition]!++;
    this.count++;
  }

  /** One cursor for each partition in turn. Equal keys keep the order in which they came. */
  *sorted(): Generator<RecordCursor> {
    const memory = this.out.reserve(this.count * ENTRY_BYTES + 4);
    const entriesStart = (this.out.length + 3) & ~3;
    const size = this.count * ENTRY;
    const entries = new Int32Array(memory.bytes.buffer, entriesStart, size);
    const spare = new Int32Array(memory.bytes.buffer, entriesStart + size * 4, size);
    const reach = Math.min(Math.floor(this.out.length / this.count) - HEADER_BYTES, MAX_REACH);
    let from = 0;
    for (const to of this.fillEntries(entries)) {
      if (this.order) sortDecoded(memory, entries, from, to, this.order);
      else sortEntries(memory.view, entries, spare, from, to);
      yield new EntryCursor(memory, entries, from, to, reach);
      from = to;
    }
  }

  /** Lays the entries out by partition, and returns where each partition ends. */
  private fillEntries(entries: Int32Array): Int32Array {
    const { view } = this.out.memory;
    let total = 0;
    const next = this.counts.map((count) => {
      total += count * ENTRY;
      return total - count * ENTRY;
    });
    for (let key = HEADER_BYTES, left = this.count; left > 0; left--) {
      const partition = view.getInt32(key - PARTITION, true);
      const keyLength = view.getInt32(key - KEY_LENGTH, true);
      const at = next[partition]!;
      next[partition] = at + ENTRY;
      entries[at] = prefixHigh(view, key, keyLength);
      entries[at + 1] = prefixLow(view, key, keyLength);
      entries[at + POINTER] = key;
      key += keyLength + view.getInt32(key - VALUE_LENGTH, true) + HEADER_BYTES;
    }
    return next;
  }
}

function sortDecoded(memory: Memory, entries: Int32Array, from: number, to: number, order: KeyOrder): void {
  const records = Array.from({ length: (to - from) / ENTRY }, (_, i) => {
    const pointer = entries[from + i * ENTRY + POINTER]!;
    return { pointer, key: order.decode(memory, pointer, pointer + memory.view.getInt32(pointer - KEY_LENGTH, true)) };
  });
  records.sort((a, b) => order.compare(a.key, b.key));
  for (const [i, { pointer }] of records.entries()) entries[from + i * ENTRY + POINTER] = pointer;
}

/** Entries whose records are fetched together. */
const FETCH_AHEAD = 128 * ENTRY;
const CACHE_LINE = 64;
/** Past this, the processor sees that a record is being read in order, and fetches the rest itself. */
const MAX_REACH = 4 * CACHE_LINE;

class EntryCursor implements RecordCursor {
  keyStart = 0;
  valueStart = 0;
  end = 0;
  private fetched: number;

  constructor(
    readonly memory: Memory,
    private readonly entries: Int32Array,
    private at: number,
    private readonly to: number,
    /** How far past its key's start a typical record is worth fetching. */
    private readonly reach: number,
  ) {
    this.fetched = at;
  }

  next(): boolean {
    const { entries, at } = this;
    if (at === this.fetched && !this.fetch()) return false;
    this.valueStart = entries[at]!;
    this.end = entries[at + 1]!;
    this.keyStart = entries[at + POINTER]!;
    this.at = at + ENTRY;
    return true;
  }

  /** The prefixes have done their work, so each record's bounds take their place. */
  private fetch(): boolean {
    const { entries } = this;
    const { view } = this.memory;
    const stop = Math.min(this.at + FETCH_AHEAD, this.to);
    for (let offset = -VALUE_LENGTH; offset < this.reach; offset += CACHE_LINE) {
      touchKeys(view, entries, this.at, stop, offset);
    }
    touchKeys(view, entries, this.at, stop, this.reach);
    for (let i = this.at; i < stop; i += ENTRY) {
      const key = entries[i + POINTER]!;
      const valueStart = key + view.getInt32(key - KEY_LENGTH, true);
      entries[i] = valueStart;
      entries[i + 1] = valueStart + view.getInt32(key - VALUE_LENGTH, true);
    }
    this.fetched = stop;
    return this.at < stop;
  }

  close(): void {}
}
