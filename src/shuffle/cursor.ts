// The one way that sorted records move: out of sort buffers, run files and merges alike.
import type { Memory } from "../base/bytes.js";
import type { EncodedRecord } from "../model/output-format.js";

/** Starts before its first record. A record's bytes are borrowed until the second `next` after it. */
export interface RecordCursor extends EncodedRecord {
  /** Steps to the next record; false at the end. Damaged input throws, it never ends early. */
  next(): boolean;
  close(): void;
}

/** An order other than that of the bytes. Keys are decoded once and compared many times. */
export interface KeyOrder<K = unknown> {
  decode(memory: Memory, start: number, end: number): K;
  compare(a: K, b: K): number;
}
