// Blocking access to local files, for a task's runs and output. Tests replace `disk`'s methods to inject faults.
import { closeSync, fsyncSync, openSync, readSync, writeSync } from "node:fs";
import type { ByteSink } from "../base/bytes.js";
import { errorCode, HowdahError } from "../base/errors.js";

export const disk = {
  open: (path: string, flags: "r" | "wx" | "a"): number => openSync(path, flags),
  read: (file: number, into: Uint8Array, at: number, length: number, position: number): number =>
    readSync(file, into, at, length, position),
  write: (file: number, bytes: Uint8Array, from: number): number => writeSync(file, bytes, from),
  sync: (file: number): void => fsyncSync(file),
  close: (file: number): void => closeSync(file),
};

/** Says what to do if `error` means that the disk under `path` is full. */
export function explainFullDisk(error: unknown, path: string): unknown {
  if (errorCode(error) !== "ENOSPC" && errorCode(error) !== "EDQUOT") return error;
  return new HowdahError(
    "DISK_FULL",
    `The disk is full at ${path}. Free some space. For scratch files, you can also point ` +
      "mapreduce.cluster.local.dir at a larger disk, or set mapreduce.map.output.compress=true.",
    { cause: error },
  );
}

/** Each `write` goes straight to the file, so callers pass large blocks. Closing twice is harmless. */
export class FileSink implements ByteSink {
  length = 0;
  private file: number | undefined;

  constructor(
    readonly path: string,
    flags: "wx" | "a" = "wx",
  ) {
    this.file = disk.open(path, flags);
  }

  write(bytes: Uint8Array): void {
    try {
      for (let done = 0; done < bytes.length; ) done += disk.write(this.file!, bytes, done);
    } catch (error) {
      throw explainFullDisk(error, this.path);
    }
    this.length += bytes.length;
  }

  close(): void {
    const { file } = this;
    this.file = undefined;
    if (file !== undefined) disk.close(file);
  }
}
