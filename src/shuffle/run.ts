// Sorted records on disk. run-writer.ts writes them and run-cursor.ts reads them.
//
// A run is a file of blocks, partition after partition. A block stands alone, so blocks can travel and be
// joined into another file:
//   [CRC-32 of all that follows][stored length][raw length]     three little-endian 32-bit integers
//   [key length][value length][key][value] ...                  compressed if the two lengths differ

import type { BlockCompressor } from "../compression/index.js";

export const BLOCK_HEADER_BYTES = 12;
export const STORED_LENGTH = 4;
export const RAW_LENGTH = 8;

export interface Run {
  readonly path: string;
  /** Partition `p` is the bytes from `bounds[p]` to `bounds[p + 1]`. */
  readonly bounds: readonly number[];
  /** Where some of the blocks start, evenly spread: the places where a reader can begin. */
  readonly marks: readonly number[];
  /** Decides the memory that a reader needs. */
  readonly largestBlock: number;
}

/** The blocks of one run that belong to one partition. */
export interface Segment {
  readonly path: string;
  readonly start: number;
  readonly end: number;
  readonly marks: readonly number[];
  readonly largestBlock: number;
  /** For part of a partition: where in the first block its records begin, and where in the last they end. */
  readonly trimStart?: number;
  readonly trimEnd?: number;
}

/** What a reader of runs needs. */
export interface RunSource {
  readonly compressor: BlockCompressor | undefined;
  /** Called for every block read or written, so that a long spill or merge does not look like a hang. */
  onBlock(bytesRead: number): void;
}

export interface RunStore extends RunSource {
  /** A path for a new run. Whoever made the store removes the files. */
  newPath(): string;
}

/** One partition's share of `runs`, in the same order. */
export function segmentsOf(runs: readonly Run[], partition: number): Segment[] {
  return runs.flatMap(({ path, bounds, marks, largestBlock }) => {
    const start = bounds[partition]!;
    const end = bounds[partition + 1]!;
    return start === end
      ? []
      : { path, start, end, largestBlock, marks: marks.filter((at) => at >= start && at < end) };
  });
}

export function totalBytes(segments: readonly Segment[]): number {
  return segments.reduce((total, { start, end }) => total + end - start, 0);
}
