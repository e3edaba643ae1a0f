// Lets one parser serve both bytes in memory and bytes that arrive in chunks.
// A parser is a generator: it yields its results, and waits for input through `yield* input.take(n)`.
import { asBuffer } from "../base/bytes.js";
import { Damage, type LoadedCodec } from "./codec.js";

const MORE = Symbol("more");

/** Yields results of type T along the way, and returns an R. */
export type Parsing<T, R = void> = Generator<T | typeof MORE, R, void>;

export class ParserInput {
  /** The unread bytes at hand. They are never overwritten, so views of them stay valid. */
  bytes: Buffer = Buffer.alloc(0);
  private arrived: Buffer[] = [];
  private arrivedLength = 0;
  private ended = false;

  /** `position` is where `bytes` starts in the file. */
  constructor(public position = 0) {}

  /** Adds a chunk, or marks the end. */
  receive(chunk: Buffer | undefined): void {
    if (chunk) this.arrived.push(chunk);
    this.arrivedLength += chunk?.length ?? 0;
    this.ended = !chunk;
  }

  /** Extends `bytes` to at least `count`. False if the input ends first; `bytes` then holds all that is left. */
  *has(count: number): Parsing<never, boolean> {
    if (this.bytes.length >= count) return true;
    while (this.bytes.length + this.arrivedLength < count && !this.ended) yield MORE;
    const parts = this.bytes.length > 0 ? [this.bytes, ...this.arrived] : this.arrived;
    this.bytes = parts.length === 1 ? parts[0]! : Buffer.concat(parts);
    this.arrived = [];
    this.arrivedLength = 0;
    return this.bytes.length >= count;
  }

  /** Like `has`, for bytes that must be there. Returns `bytes`. */
  *peek(count: number): Parsing<never, Buffer> {
    if (!(yield* this.has(count))) throw Damage.truncated();
    return this.bytes;
  }

  *take(count: number): Parsing<never, Buffer> {
    const taken = (yield* this.peek(count)).subarray(0, count);
    this.skip(count);
    return taken;
  }

  /** Drops bytes that are at hand. */
  skip(count: number): void {
    this.bytes = this.bytes.subarray(count);
    this.position += count;
  }
}

/** Runs `parser` over `chunks`, which begin at `position` in their file. Reads no further than it asks. */
export async function* parseChunks<T>(
  chunks: AsyncIterable<Buffer>,
  parser: (input: ParserInput) => Parsing<T>,
  position = 0,
): AsyncGenerator<T> {
  const input = new ParserInput(position);
  const source = chunks[Symbol.asyncIterator]();
  try {
    for (const step of parser(input)) {
      if (step === MORE) input.receive((await source.next()).value);
      else yield step;
    }
  } finally {
    await source.return?.();
  }
}

/** The reading half of a codec, from a parser that yields the content of every stream in its input. */
export function decompressing(parser: (input: ParserInput) => Parsing<Buffer>): Omit<LoadedCodec, "compress"> {
  return {
    decompressChunks: (chunks) => parseChunks(chunks, parser),
    decompress(bytes, limit) {
      const input = new ParserInput();
      input.receive(asBuffer(bytes));
      input.receive(undefined);
      const parts: Buffer[] = [];
      let length = 0;
      for (const part of parser(input) as Iterable<Buffer>) {
        length += part.length;
        if (length > limit) throw Damage.pastRecordLimit(limit);
        parts.push(part);
      }
      return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
    },
  };
}
