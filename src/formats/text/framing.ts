// Where records end among the bytes of a text file: at line ends, or at a delimiter of the user's.
import { CR, type Encoding, LF } from "./encoding.js";

/** In all of these, `bytes` starts where a record or the split does. */
export interface Framing {
  /** False if a record's start can only be found by reading from the start of the file. */
  readonly splittable: boolean;
  /** Where the first terminator from `from` on starts, or `bytes.length`. Records start at `start`, which is no later. */
  findTerminator(bytes: Buffer, start: number, from: number): number;
  /** The position after the terminator at `at`. */
  skipTerminator(bytes: Buffer, at: number): number;
  /** The length of the whole records at the start of `bytes`, which more bytes may follow. */
  wholeLength(bytes: Buffer): number;
}

/** LF, CRLF or CR. */
export class LineFraming implements Framing {
  readonly splittable = true;

  constructor(protected readonly encoding: Encoding) {}

  findTerminator(bytes: Buffer, _start: number, from: number): number {
    const { encoding } = this;
    const { unit } = encoding;
    for (let at = from, last = bytes.length - unit; at <= last; at += unit) {
      const code = unit === 1 ? bytes[at]! : encoding.unitAt(bytes, at);
      if (code <= CR && (code === LF || code === CR)) return at;
    }
    return bytes.length;
  }

  skipTerminator(bytes: Buffer, at: number): number {
    const { encoding } = this;
    const next = at + encoding.unit;
    if (next + encoding.unit > bytes.length) return next;
    return encoding.unitAt(bytes, at) === CR && encoding.unitAt(bytes, next) === LF ? next + encoding.unit : next;
  }

  wholeLength(bytes: Buffer): number {
    const { encoding } = this;
    const lf = encoding.lastIndexOf(bytes, LF, 0, bytes.length);
    // A CR at the very end may be half of a CRLF.
    const last = Math.max(lf, encoding.lastIndexOf(bytes, CR, lf + 1, bytes.length - encoding.unit));
    return last < 0 ? 0 : last + encoding.unit;
  }
}

export class DelimiterFraming implements Framing {
  readonly splittable: boolean;
  private readonly encoded: Buffer;

  constructor(
    private readonly encoding: Encoding,
    private readonly delimiter: string,
  ) {
    this.encoded = encoding.encode(delimiter);
    this.splittable = !encoding.ambiguous && !overlapsItself(delimiter);
  }

  findTerminator(bytes: Buffer, _start: number, from: number): number {
    const endsInDelimiter = this.encoding.ambiguous ? this.watchText(bytes, from) : undefined;
    for (let at = bytes.indexOf(this.encoded, from); at >= 0; at = bytes.indexOf(this.encoded, at + 1)) {
      if (endsInDelimiter?.(at + this.encoded.length) ?? at % this.encoding.unit === 0) return at;
    }
    return bytes.length;
  }

  /** Returns a test, for rising positions, of whether the text up to there ends in the delimiter. */
  private watchText(bytes: Buffer, start: number): (end: number) => boolean {
    const decoder = new TextDecoder(this.encoding.name);
    let decoded = start;
    let tail = "";
    return (end) => {
      const text = decoder.decode(bytes.subarray(decoded, end), { stream: true });
      decoded = end;
      tail = (tail + text).slice(-this.delimiter.length);
      return tail === this.delimiter;
    };
  }

  skipTerminator(_bytes: Buffer, at: number): number {
    return at + this.encoded.length;
  }

  wholeLength(bytes: Buffer): number {
    for (let length = 0; ; ) {
      const at = this.findTerminator(bytes, length, length);
      if (at === bytes.length) return length;
      length = at + this.encoded.length;
    }
  }
}

/** In "\n\n\n", which two are the delimiter "\n\n" depends on all that came before. */
function overlapsItself(delimiter: string): boolean {
  for (let shift = 1; shift < delimiter.length; shift++) if (delimiter.startsWith(delimiter.slice(shift))) return true;
  return false;
}
