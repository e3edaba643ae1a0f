// This machine's files. The calls block: for many small files that is several times faster than the thread pool.
import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { KB } from "../base/display.js";
import { errorCode, HowdahError } from "../base/errors.js";
import type { BlockLocation, FileStatus, FileSystem, WriteOptions } from "./file-system.js";
import { compareNames, joinPath, parentPath } from "./path.js";

const CHUNK_BYTES = 64 * KB;

export class LocalFileSystem implements FileSystem {
  constructor(private readonly blockSize: number) {}

  async stat(path: string): Promise<FileStatus | undefined> {
    const stats = statIfPresent(path);
    return stats && this.status(path, stats);
  }

  async list(folder: string): Promise<FileStatus[]> {
    const entries: FileStatus[] = [];
    for (const name of readdirSync(folder).sort(compareNames)) {
      const path = joinPath(folder, name);
      // A broken link stays in the list, so that reading it fails rather than its data going unmissed.
      const stats = statIfPresent(path) ?? lstatSync(path, { throwIfNoEntry: false });
      if (stats) entries.push(this.status(path, stats));
      else if (name.includes("\ufffd")) {
        throw new HowdahError("INVALID_PATH", `The name of ${path} is not UTF-8. Rename it, for example with convmv.`);
      }
    }
    return entries;
  }

  async blockLocations(): Promise<BlockLocation[]> {
    return [];
  }

  async *read(path: string, start = 0, end = Infinity): AsyncIterable<Buffer> {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(file);
      if (!stats.isFile()) {
        const problem = stats.isDirectory()
          ? "a folder. Name a file in it"
          : "a pipe or device. Save its data to a file";
        throw new HowdahError("NOT_A_FILE", `${path} is ${problem}.`);
      }
      const stop = Math.min(end, stats.size);
      for (let at = start; at < stop; ) {
        const chunk = Buffer.allocUnsafeSlow(Math.min(CHUNK_BYTES, stop - at));
        const count = readSync(file, chunk, 0, chunk.length, at);
        if (count === 0) return;
        at += count;
        yield count === chunk.length ? chunk : chunk.subarray(0, count);
      }
    } finally {
      closeSync(file);
    }
  }

  async write(
    path: string,
    chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    { overwrite, mode }: WriteOptions = {},
  ): Promise<void> {
    mkdirSync(parentPath(path), { recursive: true });
    const file = openSync(path, overwrite ? "w" : "wx", mode);
    try {
      if (mode !== undefined) chmodSync(path, mode);
      for await (const chunk of chunks) writeFileSync(file, chunk);
    } finally {
      closeSync(file);
    }
  }

  async mkdirs(path: string, mode?: number): Promise<void> {
    const created = mkdirSync(path, { recursive: true, mode });
    if (created && mode !== undefined) chmodSync(path, mode);
  }

  async rename(from: string, to: string): Promise<void> {
    if (lstatSync(to, { throwIfNoEntry: false })) {
      throw new HowdahError("EEXIST", `Cannot move ${from} to ${to}, which exists. Remove it, or choose another name.`);
    }
    renameSync(from, to);
  }

  async delete(path: string): Promise<void> {
    rmSync(path, { recursive: true, force: true });
  }

  private status(path: string, stats: Stats): FileStatus {
    const isDirectory = stats.isDirectory();
    return {
      path,
      isDirectory,
      length: isDirectory ? 0 : stats.size,
      blockSize: this.blockSize,
      modificationTime: Math.floor(stats.mtimeMs),
      mode: stats.mode & 0o7777,
      owner: String(stats.uid),
    };
  }
}

function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR" || errorCode(error) === "ENAMETOOLONG") return undefined;
    throw error;
  }
}
