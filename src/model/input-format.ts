// How input becomes records. The built-in formats in formats/ implement this as users' own do.
import type { Configuration } from "../conf/configuration.js";
import type { FileStatus } from "../fs/file-system.js";
import type { DataType } from "./types/data-type.js";

/** One piece of the input. It travels to its task as JSON. */
export interface InputSplit {
  readonly path: string;
  readonly start: number;
  readonly length: number;
  /** The file's length when it was listed. */
  readonly fileLength: number;
  /** Hosts that store these bytes. */
  readonly hosts?: readonly string[];
  /** Whatever else the format's `read` needs, such as a CSV file's header. */
  readonly detail?: unknown;
}

/** Consecutive records: the mapper gets `keys[i]` and `values[i]`. Keep a batch near 64 KB of input. */
export interface RecordBatch<K, V> {
  readonly keys: ArrayLike<K>;
  readonly values: ArrayLike<V>;
  /** Where each record starts in the file, for error messages. */
  readonly offsets: ArrayLike<number>;
}

export interface BadRecord {
  readonly offset: number;
  /** The record as the file has it. */
  readonly record: string;
  /** What is wrong with it, and the cure. */
  readonly reason: string;
}

export interface ReadContext {
  readonly conf: Configuration;
  /** The stored bytes [start, end) of the split's file. The caller owns each chunk, and may stop early. */
  open(start?: number, end?: number): AsyncIterable<Buffer>;
  /** Sets aside a record that cannot be parsed. Throws unless the job's budget for bad records covers it. */
  reject(bad: BadRecord): void;
}

export interface InputFormat<K, V> {
  /** True for a format that makes up its records, so that the job needs no input path. */
  readonly generated?: boolean;
  /** What a format of SequenceFiles expects of them. Lets JobControl check a chain before it runs. */
  readonly sequenceFileTypes?: { readonly key?: DataType<K>; readonly value?: DataType<V> };
  /** Cuts the listed files into splits, in input order. Runs on the client. */
  getSplits(files: readonly FileStatus[], conf: Configuration): Promise<InputSplit[]>;
  /** The records that `split` owns. Runs in a task. Damaged input throws; it never ends early. */
  read(split: InputSplit, context: ReadContext): AsyncIterable<RecordBatch<K, V>>;
}
