// How records become files. The built-in formats in formats/ implement this as users' own do.
import type { ByteSink, Memory } from "../base/bytes.js";
import type { Configuration } from "../conf/configuration.js";
import type { FileStatus } from "../fs/file-system.js";
import type { DataType } from "./types/data-type.js";

/** A record as its types encode it: the key is memory[keyStart, valueStart), the value memory[valueStart, end). */
export interface EncodedRecord {
  readonly memory: Memory;
  readonly keyStart: number;
  readonly valueStart: number;
  readonly end: number;
}

/**
 * Receives records that are already checked against the job's types. `decodingWriter` makes one from
 * a function of plain keys and values.
 */
export interface RecordWriter {
  /** `record` is borrowed until this returns. */
  write(record: EncodedRecord): void;
  /** Writes what is left and closes the file. */
  close(): void;
}

export interface WriteContext<K, V> {
  readonly conf: Configuration;
  readonly keyType: DataType<K>;
  readonly valueType: DataType<V>;
}

export interface ReadBackContext<K, V> extends WriteContext<K, V> {
  /** All the files that will be read. */
  readonly files: readonly FileStatus[];
  /** How many records were written to them, if the job counted. */
  readonly records: number | undefined;
}

/** Gives one file's records, a batch at a time. */
export type ReadFile = (file: FileStatus) => AsyncIterable<[key: unknown, value: unknown][]>;

/** Creates the part file, with `extension` (such as ".gz", or "") after its name. */
export type CreateFile = (extension: string) => ByteSink;

export interface OutputFormat<K = unknown, V = unknown> {
  /** True to name files `part-00000`, as Hadoop's old API does, rather than `part-r-00000`. */
  readonly oldApiNames?: boolean;
  /** True if files joined end to end equal one file of all their records, which lets cores share a reducer. */
  concatenable?(conf: Configuration): boolean;
  /**
   * Checks the types and settings and loads any library, then returns a function that opens one file.
   * Runs on the client before the job starts, and again in each task that writes output.
   */
  prepare(context: WriteContext<K, V>): Promise<(createFile: CreateFile) => RecordWriter>;
  /** For `readOutput`. Throws rather than guess where the files could stand for other records. */
  readBack?(context: ReadBackContext<K, V>): Promise<ReadFile>;
  /** Lets JobControl check a chain before it runs. */
  readonly writesSequenceFiles?: boolean;
}
