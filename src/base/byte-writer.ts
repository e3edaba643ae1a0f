// A growing buffer that values are encoded into. byte-reader.ts reads them back.
import { copyBytes, Memory } from "./bytes.js";
import { preview } from "./display.js";
import { HowdahError } from "./errors.js";

/** From this length on, Buffer's native encoder beats a `charCodeAt` loop. */
const NATIVE_TEXT_LENGTH = 24;

declare global {
  interface Buffer {
    /** `write` without the parsing of optional arguments, which costs as much as encoding a line. */
    utf8Write(text: string, offset: number, length: number): number;
  }
}

export class ByteWriter {
  /** Replaced when the buffer grows. */
  memory: Memory;
  length = 0;

  constructor(capacity = 256) {
    this.memory = new Memory(capacity);
  }

  /** Makes room for `count` more bytes, and returns the memory to write them to. */
  reserve(count: number): Memory {
    if (this.length + count > this.memory.capacity) this.grow(count);
    return this.memory;
  }

  private grow(count: number): void {
    // With room to spare, or the one byte that follows a huge value would copy it again.
    const larger = new Memory(Math.max(this.memory.capacity * 2, this.length + count + (count >>> 4)));
    this.memory.bytes.copy(larger.bytes, 0, 0, this.length);
    this.memory = larger;
  }

  /** What has been written. Borrowed until the next write. */
  written(): Buffer {
    return this.memory.bytes.subarray(0, this.length);
  }

  byte(value: number): void {
    this.reserve(1).bytes[this.length++] = value;
  }

  /** Big-endian. */
  int32(value: number): void {
    this.reserve(4).view.setInt32(this.length, value);
    this.length += 4;
  }

  /** A length or count, seven bits a byte, low bits first. */
  size(value: number): void {
    const { bytes } = this.reserve(5);
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) bytes[this.length++] = rest | 0x80;
    bytes[this.length++] = rest;
  }

  bytes(source: Uint8Array): void {
    this.reserve(source.length).bytes.set(source, this.length);
    this.length += source.length;
  }

  copy(from: Memory, start: number, end: number): void {
    copyBytes(from, start, end, this.reserve(end - start), this.length);
    this.length += end - start;
  }

  /** UTF-8. A lone surrogate has no encoding, so it throws. */
  text(text: string): void {
    const count = text.length;
    if (count >= NATIVE_TEXT_LENGTH) {
      this.longText(text);
      return;
    }
    const { bytes } = this.reserve(count * 3);
    let at = this.length;
    for (let i = 0; i < count; i++) {
      const unit = text.charCodeAt(i);
      if (unit < 0x80) {
        bytes[at++] = unit;
      } else if (unit < 0x800) {
        bytes[at++] = 0xc0 | (unit >> 6);
        bytes[at++] = 0x80 | (unit & 0x3f);
      } else if ((unit & 0xf800) !== 0xd800) {
        bytes[at++] = 0xe0 | (unit >> 12);
        bytes[at++] = 0x80 | ((unit >> 6) & 0x3f);
        bytes[at++] = 0x80 | (unit & 0x3f);
      } else {
        this.longText(text);
        return;
      }
    }
    this.length = at;
  }

  private longText(text: string): void {
    const room = text.length < 0x10000 ? text.length * 3 : Buffer.byteLength(text);
    const written = this.reserve(room).bytes.utf8Write(text, this.length, room);
    if (written !== text.length && !text.isWellFormed()) {
      throw new HowdahError(
        "INVALID_TEXT",
        `The text ${preview(text)} holds half of a surrogate pair, which UTF-8 cannot store. ` +
          "Cut strings between characters ([...text] does), or call toWellFormed() on it.",
      );
    }
    this.length += written;
  }
}
