// Streaming's keys and values: bytes that are pointed at where they lie, so that no line needs a Buffer of its own.
import { inspect } from "node:util";
import { Memory } from "../base/bytes.js";
import type { DataType } from "../model/types/data-type.js";
import { t } from "../model/types/t.js";

/** memory[start, end), which it borrows. */
export class Span {
  constructor(
    public memory = new Memory(0),
    public start = 0,
    public end = 0,
  ) {}

  over(memory: Memory, start: number, end: number): this {
    this.memory = memory;
    this.start = start;
    this.end = end;
    return this;
  }

  /** For messages alone: the bytes need not be UTF-8. */
  [inspect.custom](): string {
    return this.memory.bytes.toString("utf8", this.start, this.end);
  }
}

/** Hadoop's Text, with any bytes in it. It is only ever a whole key or value, and what it decodes is borrowed. */
export const spanType: DataType<Span> = {
  ...t.text,
  name: "bytes of a line",
  encode: ({ memory, start, end }, out) => out.copy(memory, start, end),
  decode: ({ memory, position, end }) => new Span(memory, position, end),
};

/** Where `separator` next lies in bytes[from, end), or else `end`. */
export function find(separator: Buffer, bytes: Buffer, from: number, end: number): number {
  const first = separator[0]!;
  const last = end - separator.length;
  for (let at = from; at <= last; at++) {
    if (bytes[at] !== first) continue;
    let matched = 1;
    while (matched < separator.length && bytes[at + matched] === separator[matched]) matched++;
    if (matched === separator.length) return at;
  }
  return end;
}
