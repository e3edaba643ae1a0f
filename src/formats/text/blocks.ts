// Cuts a split's bytes into blocks of whole records, and decides which records the split owns.
//
// One rule serves both ends of a split: a boundary at position P falls after the first terminator from P on.
// Neighbours apply it to the same P, so each record has exactly one owner.
import { MB } from "../../base/display.js";
import type { HowdahError } from "../../base/errors.js";
import { refuseCompressed } from "../../compression/index.js";
import { recordTooLarge } from "../errors.js";
import type { TextLayout } from "./layout.js";

/** Enough of a file's start to tell what it holds. */
export const HEAD_BYTES = 32;

const NOTHING: Buffer = Buffer.alloc(0);

/** Bytes that cover a split and run on to the end of its file. Positions count from the file's start. */
export interface Stretch {
  readonly path: string;
  readonly chunks: AsyncIterable<Buffer>;
  /** The position of the first chunk. */
  readonly offset: number;
  /** The split's first boundary; undefined if it owns the record at `offset`. */
  readonly start: number | undefined;
  /** The split's last boundary. It may be learnt late, but before the chunk that it lies in is given. */
  readonly end: number;
}

/** Whole records with their terminators, which only a file's last record can lack. Borrowed until the next block. */
export interface Block {
  readonly bytes: Buffer;
  readonly offset: number;
  /** The offset that the first record is known by: 0 when it follows a byte order mark. */
  readonly firstOffset: number;
}

export async function* recordBlocks(stretch: Stretch, layout: TextLayout): AsyncIterable<Block> {
  const cutter = new BlockCutter(stretch, layout);
  for await (const chunk of stretch.chunks) {
    const block = cutter.add(chunk);
    if (block) yield block;
    if (cutter.done) return;
  }
  const block = cutter.cut(true);
  if (block) yield block;
}

/** Throws unless a file that starts with `head` is text as `layout` expects. Gives the length of its mark. */
export function checkHead(head: Buffer, path: string, { encoding, raw }: TextLayout): number {
  // UTF-16 text can start with zero bytes, as the lengths in Hadoop's compressed frames do.
  if (encoding.unit === 1 || head[0] !== 0) refuseCompressed(head, path);
  return raw && head[0] !== 0xef ? 0 : encoding.markLength(head, path);
}

class BlockCutter {
  done = false;
  /** The bytes from `offset` on that are in no block yet: part of a chunk, or of `store`. */
  private pending = NOTHING;
  private store = NOTHING;
  /** Doubles while no record ends, so that a long record is searched in linear time. */
  private wanted = HEAD_BYTES;
  private offset: number;
  private start: number | undefined;

  constructor(
    private readonly stretch: Stretch,
    private readonly layout: TextLayout,
  ) {
    this.offset = stretch.offset;
    this.start = stretch.start;
  }

  add(chunk: Buffer): Block | undefined {
    this.pending = this.pending.length === 0 ? chunk : this.joined(chunk);
    return this.pending.length < this.wanted ? undefined : this.cut(false);
  }

  private joined(chunk: Buffer): Buffer {
    const { pending } = this;
    const length = pending.length + chunk.length;
    // Untouched pages cost nothing, while each outgrown store stays in memory until it is collected.
    if (length > this.store.length) this.store = Buffer.allocUnsafeSlow(length + Math.min(7 * length, 64 * MB));
    if (pending.buffer !== this.store.buffer || pending.byteOffset > 0) this.store.set(pending);
    this.store.set(chunk, pending.length);
    return this.store.subarray(0, length);
  }

  cut(atEnd: boolean): Block | undefined {
    const { pending, offset: firstOffset, layout } = this;
    if (pending.length === 0) return undefined;
    const mark = firstOffset === 0 ? checkHead(pending, this.stretch.path, layout) : 0;
    const bytes = pending.subarray(mark);
    const length = atEnd ? bytes.length : layout.framing.wholeLength(bytes);
    this.wanted = Math.min(2 * (bytes.length - length), layout.maxRecordBytes + 1);
    if (length === 0) {
      if (bytes.length > layout.maxRecordBytes) throw this.tooLarge(firstOffset);
      return undefined;
    }
    this.offset += mark + length;
    this.pending = bytes.subarray(length);
    return this.ownedPart({ bytes: bytes.subarray(0, length), offset: firstOffset + mark, firstOffset });
  }

  private ownedPart(block: Block): Block | undefined {
    const from = this.start === undefined ? 0 : this.boundary(block, this.start);
    if (from === undefined) return undefined;
    const to = this.boundary(block, this.stretch.end);
    this.start = undefined;
    this.done = to !== undefined;
    const bytes = block.bytes.subarray(from, to);
    const offset = block.offset + from;
    if (bytes.length > this.layout.maxRecordBytes) this.checkSizes(bytes, offset);
    return bytes.length === 0 ? undefined : { bytes, offset, firstOffset: from === 0 ? block.firstOffset : offset };
  }

  /** Where in `block` the boundary for `position` falls; undefined if it falls later. */
  private boundary({ bytes, offset }: Block, position: number): number | undefined {
    const { framing, encoding } = this.layout;
    if (position >= offset + bytes.length) return undefined;
    const from = Math.max(position - offset, 0);
    const at = framing.findTerminator(bytes, 0, from - (from % encoding.unit));
    return at < bytes.length ? framing.skipTerminator(bytes, at) : undefined;
  }

  private checkSizes(bytes: Buffer, offset: number): void {
    const { framing, maxRecordBytes } = this.layout;
    for (let start = 0; start < bytes.length; ) {
      const end = framing.findTerminator(bytes, start, start);
      if (end - start > maxRecordBytes) throw this.tooLarge(offset + start);
      start = framing.skipTerminator(bytes, end);
    }
  }

  private tooLarge(offset: number): HowdahError {
    return recordTooLarge(this.stretch.path, offset, this.layout.maxRecordBytes, this.layout.tooLargeCure);
  }
}
