// What howdah needs from a place that stores files. `fileSystemFor` in index.ts picks one for a path.
//
// Paths here are qualified: an absolute path on this machine ("/data/a b.txt"), or a scheme and authority
// followed by one ("hdfs://namenode:8020/data/a b.txt"). As in Hadoop, they are never percent-encoded.

export interface FileStatus {
  readonly path: string;
  readonly isDirectory: boolean;
  readonly length: number;
  readonly blockSize: number;
  /** Milliseconds since 1970. */
  readonly modificationTime: number;
  /** Permission bits, such as 0o644. */
  readonly mode: number;
  readonly owner: string;
}

export interface BlockLocation {
  readonly offset: number;
  readonly length: number;
  readonly hosts: readonly string[];
}

export interface WriteOptions {
  /** Without it, an existing file is an error. */
  readonly overwrite?: boolean;
  readonly mode?: number;
  readonly replication?: number;
}

export interface FileSystem {
  /** Undefined if nothing is there. Follows symbolic links. */
  stat(path: string): Promise<FileStatus | undefined>;
  /** The entries of a folder, ordered by the UTF-8 bytes of their names. */
  list(folder: string): Promise<FileStatus[]>;
  /** Which hosts store which part of the file; empty where that has no meaning. */
  blockLocations(file: FileStatus): Promise<BlockLocation[]>;
  /** The bytes [start, end), or up to the file's end. The caller owns each chunk, and may stop early. */
  read(path: string, start?: number, end?: number): AsyncIterable<Buffer>;
  /** Creates the file and its parent folders. Resolves once all of it is stored. */
  write(path: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>, options?: WriteOptions): Promise<void>;
  /** Creates the folder and its parents; an existing folder is fine. */
  mkdirs(path: string, mode?: number): Promise<void>;
  /** Moves a file or folder in one step. Throws if `to` exists. */
  rename(from: string, to: string): Promise<void>;
  /** Removes a file, or a folder with all it holds; a missing path is fine. */
  delete(path: string): Promise<void>;
}
