// Reads a bzip2 file block by block, from its start or from anywhere in it, which is what makes it splittable.
//
// A block runs from its marker to the next. Compressed data can look like a marker by chance (about once in
// 16 TB), so a marker counts only if the block that it starts or ends decodes and matches its checksum.
import { asBuffer } from "../../base/bytes.js";
import { Damage, inPieces, type LoadedCodec, namingDamage } from "../codec.js";
import { decompressing, type ParserInput, type Parsing, parseChunks } from "../parser.js";
import { type DecodeBlock, loadDecoder, loadEncoder } from "./libraries.js";
import { checksumAfter, findMarker, MARKER_AND_CHECKSUM_BITS, markerAt, searchEnd, streamOfBlock } from "./markers.js";

/** 900,000 symbols of at most 20 bits, and the tables. */
const MAX_STORED_BYTES = 2_400_000;
const MAX_FALSE_MARKERS = 3;

export interface Bzip2Block {
  /** The byte of the file in which the block's marker begins. */
  readonly position: number;
  /** Its content: never empty, about 900 KB as a rule and at most 47 MB. The caller owns it. */
  readonly bytes: Buffer;
}

let decoder: Promise<DecodeBlock> | undefined;

function sharedDecoder(): Promise<DecodeBlock> {
  decoder ??= loadDecoder();
  return decoder;
}

/**
 * The blocks at `start` or later, given the file's bytes from there to its end. Stop when you have enough.
 *
 * A reader that starts mid-file cannot tell a damaged first block from a false marker, and skips it. So the
 * reader of a split must go on into the first block past its end, as it does to finish its last line.
 */
export async function* bzip2Blocks(
  chunks: AsyncIterable<Buffer>,
  start: number,
  path: string,
): AsyncIterable<Bzip2Block> {
  const decode = await sharedDecoder();
  yield* namingDamage(
    parseChunks(chunks, (input) => new BlockReader(input, decode).blocks(), start),
    path,
    "bzip2",
  );
}

export async function loadBzip2(): Promise<LoadedCodec> {
  const [decode, compress] = await Promise.all([sharedDecoder(), loadEncoder()]);
  return {
    compress: inPieces(compress),
    ...decompressing(function* (input) {
      for (const step of new BlockReader(input, decode).blocks()) yield typeof step === "symbol" ? step : step.bytes;
    }),
  };
}

class BlockReader {
  /** The next bit to read, within the first of `input.bytes`. */
  private bit = 0;
  /** Of the stream's blocks so far; undefined if its first ones were not read. */
  private checksum: number | undefined;

  constructor(
    private readonly input: ParserInput,
    private readonly decode: DecodeBlock,
  ) {}

  *blocks(): Parsing<Bzip2Block> {
    if (this.input.position === 0) {
      yield* this.startStream();
    } else {
      const first = yield* this.findFirstBlock();
      if (!first) return;
      yield first;
    }
    for (;;) {
      const bytes = yield* this.input.peek(Math.ceil((this.bit + MARKER_AND_CHECKSUM_BITS) / 8));
      if (markerAt(bytes, this.bit) === "end") {
        this.endStream();
        if (!(yield* this.input.has(1))) return;
        yield* this.startStream();
        continue;
      }
      const block = yield* this.readBlock();
      if (!block) throw new Damage(`the block at byte ${this.input.position} is incomplete or fails its checksum`);
      yield block;
    }
  }

  private *startStream(): Parsing<never> {
    const { position } = this.input;
    const header = (yield* this.input.take(4)).toString("latin1");
    if (!/BZh[1-9]/.test(header)) throw new Damage(`no stream starts at byte ${position}`);
    this.checksum = 0;
  }

  private endStream(): void {
    if (this.checksum !== undefined && this.checksum !== checksumAfter(this.input.bytes, this.bit)) {
      throw new Damage("a stream's checksum does not match its blocks");
    }
    this.moveTo(Math.ceil((this.bit + MARKER_AND_CHECKSUM_BITS) / 8) * 8);
  }

  private *findFirstBlock(): Parsing<never, Bzip2Block | undefined> {
    for (;;) {
      const marker = findMarker(this.input.bytes, this.bit);
      this.moveTo(marker ?? Math.max(searchEnd(this.input.bytes), this.bit));
      if (marker === undefined) {
        if (!(yield* this.input.has(this.input.bytes.length + 1))) return undefined;
      } else {
        const block = yield* this.readBlock();
        if (block) return block;
        this.moveTo(this.bit + 1);
      }
    }
  }

  /** Steps over the block that starts here. Undefined, without moving, if there is no sound one. */
  private *readBlock(): Parsing<never, Bzip2Block | undefined> {
    const { input, bit } = this;
    if (markerAt(input.bytes, bit) !== "block") return undefined;
    let end: number | undefined = bit;
    for (let tries = 0; tries <= MAX_FALSE_MARKERS; tries++) {
      end = yield* this.markerAfter(end);
      if (end === undefined) break;
      const content = this.decode(streamOfBlock(input.bytes, bit, end));
      if (!content) continue;
      const block = { position: input.position, bytes: asBuffer(content) };
      const sum = this.checksum;
      if (sum !== undefined) this.checksum = ((sum << 1) | (sum >>> 31)) ^ checksumAfter(input.bytes, bit);
      this.moveTo(end);
      return block;
    }
    return undefined;
  }

  private *markerAfter(bit: number): Parsing<never, number | undefined> {
    const { input } = this;
    for (let from = bit + 1; ; ) {
      const marker = findMarker(input.bytes, from);
      if (marker !== undefined) return marker;
      from = Math.max(from, searchEnd(input.bytes));
      if (input.bytes.length > MAX_STORED_BYTES || !(yield* input.has(input.bytes.length + 1))) return undefined;
    }
  }

  private moveTo(bit: number): void {
    this.input.skip(bit >> 3);
    this.bit = bit & 7;
  }
}
