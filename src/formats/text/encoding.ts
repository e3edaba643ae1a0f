// The encodings of text input: strict decoding, and what it takes to find a character among the bytes.
import { isUtf8, transcode } from "node:buffer";
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import { inputProperties } from "../../conf/properties/input.js";

declare global {
  interface Buffer {
    /** `toString` without the parsing of optional arguments. */
    latin1Slice(start: number, end: number): string;
    ucs2Slice(start: number, end: number): string;
  }
}

export const LF = 0x0a;
export const CR = 0x0d;

const BYTE_ORDER_MARKS = { "utf-8": [0xef, 0xbb, 0xbf], "utf-16le": [0xff, 0xfe], "utf-16be": [0xfe, 0xff] };

const known = new Map<string, Encoding>();

export function encodingNamed(label: string): Encoding {
  if (!known.has(label)) known.set(label, new Encoding(canonicalName(label)));
  return known.get(label)!;
}

function canonicalName(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    const message = `${inputProperties.encoding.name} is "${label}", which TextDecoder does not know.`;
    throw new HowdahError("UNKNOWN_ENCODING", `${message} Use a name such as utf-8, gbk or utf-16le.`, { cause });
  }
}

export class Encoding {
  /** The bytes in a code unit. */
  readonly unit: 1 | 2;
  /** True where a character's later bytes can look like another character, as "|" does inside GBK's "億". */
  readonly ambiguous: boolean;
  private decoder: InstanceType<typeof TextDecoder> | undefined;

  constructor(readonly name: string) {
    this.unit = name.startsWith("utf-16") ? 2 : 1;
    this.ambiguous = /^(gb|big5|euc|shift_jis|iso-2022)/.test(name);
  }

  /** The text of bytes[start, end); undefined if they are not valid. */
  decode(bytes: Buffer, start: number, end: number): string | undefined {
    if (this.name === "utf-8") return decodeUtf8(bytes, start, end);
    this.decoder ??= new TextDecoder(this.name, { fatal: true, ignoreBOM: true });
    try {
      // Streaming, because in one call Node reads windows-1252 as Latin-1 and so loses "€".
      return this.decoder.decode(bytes.subarray(start, end), { stream: true }) + this.decoder.decode();
    } catch {
      this.decoder = undefined;
      return undefined;
    }
  }

  /** The same text in UTF-16LE; undefined if `bytes` are not valid. Many times faster than V8's UTF-8 decoder. */
  toUtf16(bytes: Buffer): Buffer | undefined {
    if (this.name === "utf-8") return isUtf8(bytes) ? transcode(bytes, "utf8", "utf16le") : undefined;
    const text = this.decode(bytes, 0, bytes.length);
    return text === undefined ? undefined : Buffer.from(text, "utf16le");
  }

  /** For messages: invalid bytes become U+FFFD. */
  show(bytes: Buffer): string {
    return new TextDecoder(this.name).decode(bytes);
  }

  /** The code unit that starts at bytes[at]. */
  unitAt(bytes: Buffer, at: number): number {
    if (this.unit === 1) return bytes[at]!;
    return this.name === "utf-16le" ? bytes[at]! | (bytes[at + 1]! << 8) : (bytes[at]! << 8) | bytes[at + 1]!;
  }

  /** Where the first ASCII character `code` from bytes[start] on is, or -1. */
  indexOf(bytes: Buffer, code: number, start: number): number {
    for (let at = bytes.indexOf(code, start); at >= 0; at = bytes.indexOf(code, at + 1)) {
      const unitStart = at - (at % this.unit);
      if (unitStart + this.unit <= bytes.length && this.unitAt(bytes, unitStart) === code) return unitStart;
    }
    return -1;
  }

  /** Where the last ASCII character `code` in bytes[start, end) is, or -1. */
  lastIndexOf(bytes: Buffer, code: number, start: number, end: number): number {
    for (let at = end - 1; at >= start; at--) {
      at = bytes.lastIndexOf(code, at);
      if (at < start) break;
      const unitStart = at - (at % this.unit);
      if (unitStart + this.unit <= end && this.unitAt(bytes, unitStart) === code) return unitStart;
    }
    return -1;
  }

  /** For delimiters, not for data. */
  encode(text: string): Buffer {
    if (this.name === "utf-8") return Buffer.from(text);
    if (this.name === "utf-16le") return Buffer.from(text, "utf16le");
    if (this.name === "utf-16be") return Buffer.from(text, "utf16le").swap16();
    return Buffer.concat([...text].map((character) => this.searchFor(character)));
  }

  /** Node has no encoder for the older encodings, so this tries each code of one or two bytes. */
  private searchFor(character: string): Buffer {
    const decoder = new TextDecoder(this.name);
    for (let code = 0; code <= 0xffff; code = code === 0xff ? 0x8100 : code + 1) {
      const bytes = Buffer.from(code > 0xff ? [code >> 8, code & 0xff] : [code]);
      if (decoder.decode(bytes, { stream: true }) + decoder.decode() === character) return bytes;
    }
    throw new HowdahError("INVALID_DELIMITER", `${this.name} has no ${preview(character)}. Choose another delimiter.`);
  }

  /** The length of the byte order mark that `head` starts with. Throws if it is another encoding's. */
  markLength(head: Buffer, path: string): number {
    const marked = Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => mark.every((byte, i) => head[i] === byte));
    if (!marked) return 0;
    const [name, mark] = marked;
    if (name === this.name) return mark.length;
    throw new HowdahError(
      "WRONG_ENCODING",
      `${path} starts with the byte order mark of ${name}, but is read as ${this.name}. ` +
        `Set ${inputProperties.encoding.name}=${name}.`,
    );
  }
}

function decodeUtf8(bytes: Buffer, start: number, end: number): string | undefined {
  const text = bytes.utf8Slice(start, end);
  return text.includes("\ufffd") && !isUtf8(bytes.subarray(start, end)) ? undefined : text;
}
