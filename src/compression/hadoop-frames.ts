// The framing that Hadoop puts around snappy and lz4 blocks (BlockCompressorStream). It has no checksum.
//
// A frame is its raw length, then blocks that add up to that length, each after its own stored length.
// Lengths are big-endian 32-bit integers.
import { ByteWriter } from "../base/byte-writer.js";
import { asBuffer } from "../base/bytes.js";
import { KB, MB } from "../base/display.js";
import { Damage, type LoadedCodec } from "./codec.js";
import { decompressing, type ParserInput, type Parsing } from "./parser.js";

/** Hadoop reads a block, raw or stored, into a buffer of 256 KB by default. */
const BLOCK_BYTES = 192 * KB;
const MAX_BLOCK_BYTES = 32 * MB;

export interface BlockFormat {
  compress(raw: Uint8Array): Uint8Array;
  /** The length that `block` claims to decompress to. */
  rawLength(block: Buffer): number;
  /** The caller owns the result. */
  decompress(block: Buffer, rawLength: number): Uint8Array;
  /** How files begin that have the same extension, but the library's own framing. */
  readonly otherMagic: number;
}

export function hadoopFrames(format: BlockFormat): LoadedCodec {
  return { compress: (bytes) => writeFrames(format, bytes), ...decompressing((input) => readFrames(format, input)) };
}

function writeFrames(format: BlockFormat, bytes: Uint8Array): Uint8Array {
  const out = new ByteWriter(bytes.length + 32);
  if (bytes.length === 0) out.int32(0);
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    const raw = bytes.subarray(at, at + BLOCK_BYTES);
    const block = format.compress(raw);
    out.int32(raw.length);
    out.int32(block.length);
    out.bytes(block);
  }
  return out.written();
}

function* readFrames(format: BlockFormat, input: ParserInput): Parsing<Buffer> {
  if ((yield* input.peek(4)).readUInt32BE() === format.otherMagic) {
    throw new Damage("it has the framing of the codec's own tool, not Hadoop's", "Unpack it with that tool first.");
  }
  while (yield* input.has(1)) {
    for (let left = (yield* input.take(4)).readUInt32BE(); left > 0; ) {
      const length = (yield* input.take(4)).readUInt32BE();
      if (length > MAX_BLOCK_BYTES) throw Damage.tooLarge(MAX_BLOCK_BYTES);
      const raw = readBlock(format, yield* input.take(length), Math.min(left, MAX_BLOCK_BYTES));
      left -= raw.length;
      yield raw;
    }
  }
}

/** The content of one block, which may be no longer than `room`. */
export function readBlock(format: BlockFormat, block: Buffer, room: number): Buffer {
  const rawLength = format.rawLength(block);
  if (!(rawLength > 0 && rawLength <= room)) throw new Damage("a block does not have the length that it should");
  return asBuffer(Damage.around(() => format.decompress(block, rawLength)));
}
