// Blocking writes to local files, for a task's runs and output, and what to say when a disk lets a job down.
import { closeSync, openSync, writeSync } from "node:fs";
import type { ByteSink } from "../base/bytes.js";
import { errorCode, HowdahError } from "../base/errors.js";

const FULL = {
  code: "DISK_FULL",
  problem: "The disk is full",
  cure:
    "Free some space. For scratch files, you can also point mapreduce.cluster.local.dir at a larger disk, " +
    "or set mapreduce.map.output.compress=true.",
};

const DISK_ERRORS = new Map([
  ["ENOSPC", FULL],
  ["EDQUOT", FULL],
  ["EIO", { code: "DISK_FAILED", problem: "The disk reported an I/O error", cure: "Check it, and run the job again." }],
  [
    "EMFILE",
    {
      code: "TOO_MANY_OPEN_FILES",
      problem: "The process ran out of open files",
      cure: "Raise `ulimit -n`, or lower mapreduce.task.io.sort.factor, howdah.output.open-files.max or howdah.local.workers.",
    },
  ],
]);

/** Says what to do if `error` is the machine's fault and not the job's. Errors of open files lack their `path`. */
export function explainDiskError(error: unknown, path?: string): unknown {
  const known = DISK_ERRORS.get(errorCode(error) ?? "");
  if (!known) return error;
  const place = path ?? (error as NodeJS.ErrnoException).path;
  return new HowdahError(known.code, `${known.problem}${place ? ` at ${place}` : ""}. ${known.cure}`, { cause: error });
}

/** Each `write` goes straight to the file, so callers pass large blocks. Closing twice is harmless. */
export class FileSink implements ByteSink {
  length = 0;
  private file: number | undefined;

  constructor(
    readonly path: string,
    flags: "wx" | "a" = "wx",
  ) {
    this.file = openSync(path, flags);
  }

  write(bytes: Uint8Array): void {
    try {
      for (let done = 0; done < bytes.length; ) done += writeSync(this.file!, bytes, done);
    } catch (error) {
      throw explainDiskError(error, this.path);
    }
    this.length += bytes.length;
  }

  close(): void {
    const { file } = this;
    this.file = undefined;
    if (file !== undefined) closeSync(file);
  }
}
