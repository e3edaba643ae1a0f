// Sends what a task's thread prints to its attempt's log, so that it never mixes with a command's results.
import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readFileSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { KB, MB } from "../base/display.js";
import { redirectChildren } from "./child-output.js";

const MAX_LOG_BYTES = 16 * MB;
const TAIL_BYTES = 2 * KB;
const LOG_FULL = "\n(The log is full. The rest is left out.)\n";
const STDERR = 2;

/** One thread's writes to a log. Child processes may append to the same file. */
class AttemptLog {
  private file: number | undefined;
  private written = 0;
  private echoed = 0;

  constructor(
    private readonly path: string,
    private readonly echo: ((text: string) => void) | undefined,
  ) {}

  /** An attempt that prints nothing leaves no file. */
  get descriptor(): number {
    if (this.file === undefined) {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      this.file = openSync(this.path, "a+", 0o600);
      this.echoed = fstatSync(this.file).size;
    }
    return this.file;
  }

  write(bytes: Uint8Array): void {
    if (this.written >= MAX_LOG_BYTES) return;
    this.echoChildren();
    const kept = bytes.subarray(0, MAX_LOG_BYTES - this.written);
    this.written += kept.length;
    const all = Buffer.concat(this.written < MAX_LOG_BYTES ? [kept] : [kept, Buffer.from(LOG_FULL)]);
    this.echoed += writeSync(this.descriptor, all);
    this.echo?.(all.toString());
  }

  close(): void {
    if (this.file === undefined) return;
    this.echoChildren();
    closeSync(this.file);
  }

  /** Whatever lies past this thread's last write came from a child. */
  private echoChildren(): void {
    const { descriptor } = this;
    if (!this.echo || !childrenCaptured) return;
    const added = Buffer.alloc(Math.max(0, Math.min(fstatSync(descriptor).size, MAX_LOG_BYTES) - this.echoed));
    this.echoed += readSync(descriptor, added, 0, added.length, this.echoed);
    if (added.length > 0) this.echo(added.toString());
  }
}

let current: AttemptLog | undefined;
let childrenCaptured = false;

/**
 * Until the result is called, stdout and stderr go to `path`, and to `echo` if it is given. The writes block:
 * a thread that never yields would otherwise pile its output up in memory, and lose it when it is killed.
 */
export function captureOutput(path: string, echo?: (text: string) => void): () => void {
  const originals = [process.stdout.write, process.stderr.write] as const;
  const log = new AttemptLog(path, echo);

  function write(chunk: string | Uint8Array, ...rest: unknown[]): boolean {
    log.write(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
    const callback = rest.at(-1);
    if (typeof callback === "function") process.nextTick(callback);
    return true;
  }

  process.stdout.write = write;
  process.stderr.write = write;
  current = log;
  return () => {
    [process.stdout.write, process.stderr.write] = originals;
    current = undefined;
    log.close();
  };
}

/** Call it before importing the bundle `module`. Loading child_process takes time, so only its users pay. */
export function captureChildrenOf(module: string): void {
  if (childrenCaptured || !readFileSync(module).includes("child_process")) return;
  childrenCaptured = true;
  redirectChildren(() => current?.descriptor ?? STDERR);
}

/** For job code that runs with no log: until the result is called, its stdout goes to stderr. */
export function divertStdout(): () => void {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return () => {
    process.stdout.write = write;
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
