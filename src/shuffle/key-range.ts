// Cuts a partition into ranges of keys, so that several threads can merge it at once. Keys are in byte order here.
import { ByteWriter } from "../base/byte-writer.js";
import { compareBytes } from "../base/bytes.js";
import type { RecordCursor } from "./cursor.js";
import type { RunSource, Segment } from "./run.js";
import { RunCursor } from "./run-cursor.js";

/** Keys from `from` up to but not including `to`. A missing end is open. */
export interface KeyRange {
  readonly from?: Uint8Array;
  readonly to?: Uint8Array;
}

const SAMPLES_PER_RANGE = 24;
/** A cut need not be a whole key: any bytes divide the keys in two. */
const MAX_CUT_BYTES = 1024;

/** Gives `use` the first record of the block at `mark`. */
function atMark<T>(segment: Segment, mark: number, store: RunSource, use: (record: RecordCursor) => T): T {
  const cursor = new RunCursor({ ...segment, start: mark }, store);
  try {
    cursor.next();
    return use(cursor);
  } finally {
    cursor.close();
  }
}

/** Up to `count` ranges of about equal size. No range divides keys that agree up to their `groupEnd`. */
export function cutIntoRanges(
  segments: readonly Segment[],
  count: number,
  store: RunSource,
  groupEnd: (record: RecordCursor) => number,
): KeyRange[] {
  const marks = segments.flatMap((segment) => segment.marks.map((mark) => ({ segment, mark })));
  const samples = Array.from({ length: Math.min(marks.length, count * SAMPLES_PER_RANGE) }, (_, i) => {
    // Multiples of the golden ratio spread evenly, and never fall in step with runs of equal length.
    const { segment, mark } = marks[Math.floor(((i * 0.6180339887) % 1) * marks.length)]!;
    return atMark(segment, mark, store, (record) => {
      const end = Math.min(groupEnd(record), record.keyStart + MAX_CUT_BYTES);
      return new Uint8Array(record.memory.bytes.subarray(record.keyStart, end));
    });
  }).sort(Buffer.compare);

  const cuts: Uint8Array[] = [];
  for (let i = 1; i < count && samples.length > 0; i++) {
    const cut = samples[Math.floor((i * samples.length) / count)]!;
    if (Buffer.compare(cut, cuts.at(-1) ?? samples[0]!) > 0) cuts.push(cut);
  }
  return [undefined, ...cuts].map((from, i) => ({ from, to: cuts[i] }));
}

/** Tells whether a record's key comes before `key`. */
function isBefore(key: Uint8Array): (record: RecordCursor) => boolean {
  const bound = new ByteWriter(key.length);
  bound.bytes(key);
  return (record) => compareBytes(record.memory, record.keyStart, record.valueStart, bound.memory, 0, key.length) < 0;
}

/** The number of marks whose first key comes before `key`. */
function marksBefore(segment: Segment, key: Uint8Array, store: RunSource): number {
  const before = isBefore(key);
  let low = 0;
  for (let high = segment.marks.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (atMark(segment, segment.marks[middle]!, store, before)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The blocks of `segment` that can hold keys of `range`. Those at either end may hold others too. */
export function narrow(segment: Segment, { from, to }: KeyRange, store: RunSource): Segment {
  const start = (from && segment.marks[marksBefore(segment, from, store) - 1]) ?? segment.start;
  const end = (to && segment.marks[marksBefore(segment, to, store)]) ?? segment.end;
  return { ...segment, start, end, marks: [] };
}

/** The records of `cursor` that are in `range`. */
export function within(cursor: RecordCursor, range: KeyRange): RecordCursor {
  return range.from || range.to ? new RangeCursor(cursor, range) : cursor;
}

class RangeCursor implements RecordCursor {
  memory: RecordCursor["memory"];
  keyStart = 0;
  valueStart = 0;
  end = 0;
  private tooEarly: ((record: RecordCursor) => boolean) | undefined;
  private readonly inTime: ((record: RecordCursor) => boolean) | undefined;

  constructor(
    private readonly source: RecordCursor,
    { from, to }: KeyRange,
  ) {
    this.memory = source.memory;
    this.tooEarly = from && isBefore(from);
    this.inTime = to && isBefore(to);
  }

  next(): boolean {
    const { source } = this;
    do if (!source.next()) return false;
    while (this.tooEarly?.(source));
    this.tooEarly = undefined;
    this.memory = source.memory;
    this.keyStart = source.keyStart;
    this.valueStart = source.valueStart;
    this.end = source.end;
    return this.inTime?.(source) ?? true;
  }

  close(): void {
    this.source.close();
  }
}
