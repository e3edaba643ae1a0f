// Sums up an output as a digest that ignores the order of lines and how they are divided among files.
import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { MB } from "../src/base/display.js";

const NEWLINE = 0x0a;

export interface Digest {
  lines: number;
  /** The sum of the lines' 64-bit hashes. */
  hash: string;
  /** Whether the lines were in byte order. */
  sorted: boolean;
}

/** `path` itself, or the files in it in name order, without those whose names start with `_` or `.`. */
export function dataFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !/^[_.]/.test(name))
    .sort()
    .map((name) => join(path, name));
}

export function digestOutput(path: string, chunkBytes = MB): Digest {
  const digester = new Digester();
  for (const file of dataFiles(path)) addFile(digester, file, chunkBytes);
  return digester.result();
}

export function digestText(text: string): Digest {
  const digester = new Digester();
  digester.addLines(Buffer.from(text));
  return digester.result();
}

function addFile(digester: Digester, path: string, chunkBytes: number): void {
  const file = openSync(path, "r");
  try {
    let buffer = Buffer.allocUnsafe(chunkBytes);
    let held = 0;
    for (;;) {
      if (held === buffer.length) buffer = Buffer.concat([buffer], 2 * held);
      const end = held + readSync(file, buffer, held, buffer.length - held, null);
      if (end === held) break;
      held = buffer.copy(buffer, 0, digester.addLines(buffer.subarray(0, end)), end);
    }
    if (held > 0) throw new Error(`${path} ends in the middle of a line.`);
  } finally {
    closeSync(file);
  }
}

class Digester {
  #lines = 0;
  readonly #sums = new Uint32Array(2);
  #sorted = true;
  #lastLine = Buffer.alloc(0);

  /** Adds the whole lines in `bytes`, and returns where the last of them ends. */
  addLines(bytes: Buffer): number {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let previous = -1;
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      this.#addHash(view, start, end);
      this.#sorted &&= previous < 0 ? this.#lastLine.compare(bytes, start, end) <= 0 : inOrder(bytes, previous, start);
      previous = start;
      start = end + 1;
    }
    if (previous >= 0) this.#lastLine = Buffer.from(bytes.subarray(previous, start - 1));
    return start;
  }

  result(): Digest {
    const hash = Array.from(this.#sums, (sum) => sum.toString(16).padStart(8, "0")).join("");
    return { lines: this.#lines, hash, sorted: this.#sorted };
  }

  #addHash(view: DataView, start: number, end: number): void {
    let low = end - start;
    let high = ~low;
    for (let at = start; at < end; ) {
      const whole = at + 4 <= end;
      const word = whole ? view.getInt32(at, true) : view.getUint8(at);
      at += whole ? 4 : 1;
      low = mix(low ^ word, 0x85ebca6b);
      high = mix(high + word, 0xc2b2ae35);
    }
    this.#sums[0]! += mix(low, 0x27d4eb2f);
    this.#sums[1]! += mix(high, 0x165667b1);
    this.#lines++;
  }
}

function mix(bits: number, multiplier: number): number {
  const product = Math.imul(bits, multiplier);
  return product ^ (product >>> 15);
}

/** Whether the line at `first` sorts no later than the line at `second`. */
function inOrder(bytes: Buffer, first: number, second: number): boolean {
  for (let i = 0; ; i++) {
    const a = bytes[first + i]!;
    const b = bytes[second + i]!;
    if (a === NEWLINE || b === NEWLINE) return a === NEWLINE;
    if (a !== b) return a < b;
  }
}
