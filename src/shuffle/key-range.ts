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

const SAMPLES_PER_RANGE = 48;
/** A cut need not be a whole key: any bytes divide the keys in two. */
const MAX_CUT_BYTES = 1024;

/** Gives `use` the first record of the block at `mark`. */
function atMark<T>(segment: Segment, mark: number, store: RunSource, use: (cursor: RunCursor) => T): T {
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

/** The place of the first record whose key is not before `key`; undefined if there is none. */
function seek(segment: Segment, key: Uint8Array, store: RunSource): RunCursor["place"] | undefined {
  const bound = new ByteWriter(key.length);
  bound.bytes(key);
  const isBefore = (record: RecordCursor): boolean =>
    compareBytes(record.memory, record.keyStart, record.valueStart, bound.memory, 0, key.length) < 0;

  let marksBefore = 0;
  for (let high = segment.marks.length; marksBefore < high; ) {
    const middle = (marksBefore + high) >> 1;
    if (atMark(segment, segment.marks[middle]!, store, isBefore)) marksBefore = middle + 1;
    else high = middle;
  }
  return atMark(segment, segment.marks[marksBefore - 1] ?? segment.start, store, (cursor) => {
    while (isBefore(cursor)) if (!cursor.next()) return undefined;
    return cursor.place;
  });
}

/** The part of `segment` that holds the keys of `range`, in a list that is empty if there is none. */
export function narrow(segment: Segment, { from, to }: KeyRange, store: RunSource): Segment[] {
  const first = from && seek(segment, from, store);
  const after = to && seek(segment, to, store);
  if (from && !first) return [];
  const start = first ? { start: first.blockStart, trimStart: first.offset } : {};
  const end = after ? { end: after.blockEnd, trimEnd: after.offset } : {};
  return [{ ...segment, ...start, ...end }];
}
