// Sends what a task's thread prints to its attempt's log, so that it never mixes with a command's results.
import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { KB, MB } from "../base/display.js";

const MAX_LOG_BYTES = 16 * MB;
const TAIL_BYTES = 2 * KB;

/**
 * Until the result is called, stdout and stderr go to `path`, and to `echo` if it is given. The writes block:
 * a thread that never yields would otherwise pile its output up in memory, and lose it when it is killed.
 */
export function captureOutput(path: string, echo?: (text: string) => void): () => void {
  const originals = [process.stdout.write, process.stderr.write] as const;
  let file: number | undefined;
  let written = 0;

  function write(chunk: string | Uint8Array, ...rest: unknown[]): boolean {
    if (file === undefined) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      file = openSync(path, "a", 0o600);
    }
    if (written < MAX_LOG_BYTES) {
      const bytes = Buffer.from(chunk);
      written += writeSync(file, bytes);
      if (written >= MAX_LOG_BYTES) writeSync(file, "\n(The log is full. The rest is left out.)\n");
      echo?.(bytes.toString());
    }
    const callback = rest.at(-1);
    if (typeof callback === "function") process.nextTick(callback);
    return true;
  }

  process.stdout.write = write;
  process.stderr.write = write;
  return () => {
    [process.stdout.write, process.stderr.write] = originals;
    if (file !== undefined) closeSync(file);
  };
}

/** The last whole lines of a log; undefined if the attempt printed nothing. */
export function logTail(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const file = openSync(path, "r");
  try {
    const start = Math.max(0, fstatSync(file).size - TAIL_BYTES);
    const tail = Buffer.alloc(TAIL_BYTES);
    const text = tail.toString("utf8", 0, readSync(file, tail, 0, TAIL_BYTES, start));
    return start > 0 ? text.replace(/^.*\n(?=.)/, "") : text;
  } finally {
    closeSync(file);
  }
}
