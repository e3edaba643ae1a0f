// A position in bytes that a ByteWriter wrote. It trusts them: check foreign bytes before reading.
import { Memory } from "./bytes.js";

declare global {
  interface Buffer {
    /** `toString` without the parsing of optional arguments. */
    utf8Slice(start: number, end: number): string;
  }
}

const NOTHING = new Memory(0);

export class ByteReader {
  memory = NOTHING;
  position = 0;
  end = 0;

  /** Points the reader at memory[start, end), which it borrows. */
  over(memory: Memory, start: number, end: number): this {
    this.memory = memory;
    this.position = start;
    this.end = end;
    return this;
  }

  byte(): number {
    return this.memory.bytes[this.position++]!;
  }

  int32(): number {
    this.position += 4;
    return this.memory.view.getInt32(this.position - 4);
  }

  size(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  /** The UTF-8 text from here to `end`. */
  text(end: number): string {
    const start = this.position;
    this.position = end;
    return this.memory.bytes.utf8Slice(start, end);
  }
}
