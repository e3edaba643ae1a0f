// Cuts a split's bytes into blocks of whole records, and decides which records the split owns.
//
// One rule serves both ends of a split: a boundary at position P falls after the first terminator from P on.
// Neighbours apply it to the same P, so each record has exactly one owner.
import type { HowdahError } from "../../base/errors.js";
import { refuseCompressed } from "../../compression/index.js";
import { recordTooLarge } from "../errors.js";
import type { TextLayout } from "./layout.js";

/** Enough of a file's start to tell what it holds. */
export const HEAD_BYTES = 32;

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

/** Whole records with their terminators, which only a file's last record can lack. The caller owns it. */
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
  refuseCompressed(head, path);
  return raw && head[0] !== 0xef ? 0 : encoding.markLength(head, path);
}

class BlockCutter {
  done = false;
  private pending: Buffer[] = [];
  private pendingLength = 0;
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
    this.pending.push(chunk);
    this.pendingLength += chunk.length;
    return this.pendingLength < this.wanted ? undefined : this.cut(false);
  }

  cut(atEnd: boolean): Block | undefined {
    const { framing, maxRecordBytes } = this.layout;
    const firstOffset = this.offset;
    let bytes = this.pending.length === 1 ? this.pending[0]! : Buffer.concat(this.pending);
    if (firstOffset === 0) bytes = bytes.subarray(checkHead(bytes, this.stretch.path, this.layout));
    const length = atEnd ? bytes.length : framing.wholeLength(bytes);
    const rest = bytes.subarray(length);
    this.wanted = Math.min(2 * rest.length, maxRecordBytes + 1);
    if (length === 0) {
      if (rest.length > maxRecordBytes) throw this.tooLarge(firstOffset);
      return undefined;
    }
    const offset = firstOffset + this.pendingLength - bytes.length;
    this.offset = offset + length;
    this.pending = rest.length > 0 ? [rest] : [];
    this.pendingLength = rest.length;
    return this.ownedPart({ bytes: bytes.subarray(0, length), offset, firstOffset });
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
