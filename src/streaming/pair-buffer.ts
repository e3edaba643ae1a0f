// Holds pairs until a combiner reads them in key order. Keys are kept in a hash table and only the distinct ones
// are sorted. A value that repeats its key's last one, like a word count's 1, adds to a count and takes no room.
import { ByteWriter } from "../base/byte-writer.js";
import { compareBytes } from "../base/bytes.js";
import { KB } from "../base/display.js";
import type { RecordCursor } from "../shuffle/cursor.js";
import { BATCH, KeyTable } from "../shuffle/key-table.js";
import { SortBuffer } from "../shuffle/sort-buffer.js";
import type { PairSink } from "./lines.js";
import { Span } from "./span.js";

// A stretch is [next stretch][repeats][value length][value]. A key's stretches form a ring, and the table has its last.
const NEXT = 0;
const REPEATS = 4;
const LENGTH = 8;
const HEADER_BYTES = 12;
const MAX_PAIRS = 2 ** 30;
const BATCH_BYTES = 64 * KB;
/** The most pairs that may arrive between two looks at `isFull`. */
export const MAX_BURST = 16 * KB;

/** One pair, several times over. */
interface Stretch {
  readonly key: Span;
  readonly value: Span;
  readonly repeats: number;
}

export class PairBuffer implements PairSink {
  count = 0;
  private readonly table: KeyTable;
  private readonly stretches: ByteWriter;
  /** The batch: key `i` is `keys[keyBounds[i], keyBounds[i + 1])`, and its value likewise. */
  private readonly keys = new ByteWriter();
  private readonly values = new ByteWriter();
  private readonly keyBounds = new Int32Array(BATCH + 1);
  private readonly valueBounds = new Int32Array(BATCH + 1);
  private readonly places = new Int32Array(BATCH + 1);
  private staged = 0;
  private readonly sorter: SortBuffer;

  constructor(readonly budget: number) {
    this.table = new KeyTable(Math.max(budget / 2, 256 * MAX_BURST));
    this.stretches = new ByteWriter(budget / 2);
    this.sorter = new SortBuffer(budget / 2);
  }

  get isFull(): boolean {
    const { table, stretches, count } = this;
    const hasRoom = table.size + BATCH + MAX_BURST < table.capacity && stretches.length < this.budget / 4;
    return !hasRoom || table.isFull || count >= MAX_PAIRS;
  }

  write(key: Span, value: Span): void {
    const { keys, values } = this;
    keys.copy(key.memory, key.start, key.end);
    values.copy(value.memory, value.start, value.end);
    const staged = ++this.staged;
    this.keyBounds[staged] = keys.length;
    this.valueBounds[staged] = values.length;
    this.count++;
    if (staged === BATCH || keys.length + values.length > BATCH_BYTES) this.absorb();
  }

  /** Empties the buffer: by key, and then in the order in which the pairs came. Each result is borrowed. */
  *drain(): Generator<Stretch> {
    this.absorb();
    const { memory } = this.stretches;
    const { view } = memory;
    const stretch = { key: new Span(), value: new Span(), repeats: 0 };
    const sorted = this.sortedKeys();
    while (sorted.next()) {
      stretch.key.over(sorted.memory, sorted.keyStart, sorted.valueStart);
      const last = sorted.memory.view.getInt32(sorted.valueStart);
      let at = last;
      do {
        at = view.getInt32(at + NEXT, true);
        stretch.value.over(memory, at + HEADER_BYTES, at + HEADER_BYTES + view.getInt32(at + LENGTH, true));
        stretch.repeats = view.getInt32(at + REPEATS, true);
        yield stretch;
      } while (at !== last);
    }
    this.table.clear();
    this.stretches.length = this.count = 0;
  }

  private absorb(): void {
    const { table, places, valueBounds, stretches, staged } = this;
    const values = this.values.memory;
    table.lookUp(this.keys.memory, this.keyBounds, staged, places);
    const lasts = table.numbers;
    this.fetchLastStretches();
    for (let i = 0; i < staged; i++) {
      const place = places[i]!;
      const start = valueBounds[i]!;
      const end = valueBounds[i + 1]!;
      if (place < 0) {
        lasts[~place] = this.addStretch(stretches.length, start, end);
        continue;
      }
      const { memory } = stretches;
      const { view } = memory;
      const last = lasts[place]! | 0;
      const lastValue = last + HEADER_BYTES;
      if (compareBytes(memory, lastValue, lastValue + view.getInt32(last + LENGTH, true), values, start, end) === 0) {
        view.setInt32(last + REPEATS, view.getInt32(last + REPEATS, true) + 1, true);
      } else {
        const first = view.getInt32(last + NEXT, true);
        view.setInt32(last + NEXT, stretches.length, true);
        lasts[place] = this.addStretch(first, start, end);
      }
    }
    this.keys.length = this.values.length = this.staged = 0;
  }

  /** Loads what `absorb` is about to compare. No load waits for another, so their cache misses overlap. */
  private fetchLastStretches(): void {
    const { places, staged } = this;
    const lasts = this.table.numbers;
    const { bytes } = this.stretches.memory;
    let seen = 0;
    for (let i = 0; i < staged; i++) if (places[i]! >= 0) seen |= bytes[(lasts[places[i]!]! | 0) + LENGTH]!;
    places[staged] = seen;
  }

  /** Returns where it is. */
  private addStretch(next: number, start: number, end: number): number {
    const { stretches } = this;
    const at = stretches.length;
    const { view } = stretches.reserve(HEADER_BYTES);
    view.setInt32(at + NEXT, next, true);
    view.setInt32(at + REPEATS, 1, true);
    view.setInt32(at + LENGTH, end - start, true);
    stretches.length += HEADER_BYTES;
    stretches.copy(this.values.memory, start, end);
    return at;
  }

  /** Each key, with where its last stretch is as the value. */
  private sortedKeys(): RecordCursor {
    const { sorter, table } = this;
    sorter.reset(this.budget, 1, undefined);
    for (let place = table.nextPlace(-1); place >= 0; place = table.nextPlace(place)) {
      const keyStart = sorter.begin();
      table.copyKey(place, sorter.out);
      const valueStart = sorter.out.length;
      sorter.out.int32(table.numbers[place]!);
      sorter.commit(keyStart, valueStart, 0);
    }
    return sorter.sorted().next().value;
  }
}
