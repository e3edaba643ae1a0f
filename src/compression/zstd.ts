// Zstandard. @bokuweb/zstd-wasm encodes three times as fast as @hpcc-js/wasm-zstd, but only the second decodes a stream.
// The first reads zstd.wasm from `__dirname`, so a bundle needs that beside it.
//
// The decoder reports a fault as "no output", and loses what does not fit the output it is given.
// So frames (RFC 8878) are walked here and fed to it a block at a time: a block makes at most 128 KB.
import encoder from "@bokuweb/zstd-wasm";
import { Zstd } from "@hpcc-js/wasm-zstd";
import { formatBytes, KB, MB } from "../base/display.js";
import { Damage, inPieces, type LoadedCodec } from "./codec.js";
import { decompressing, type ParserInput, type Parsing } from "./parser.js";

const FRAME_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a50;
const MAX_BLOCK_BYTES = 128 * KB;
const MAX_WINDOW_BYTES = 128 * MB;
const RLE_BLOCK = 1;
const LEVEL = 3;

/** A whole frame of one byte. It decodes only if the frame before it ended well, checksum included. */
const PROBE = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, 1, 0x09, 0, 0, 0x21);

/** The part of the library below its public class, which shares one stream among all its users. */
interface ZstdModule {
  readonly HEAPU8: Uint8Array;
  _malloc(length: number): number;
  readonly zstd: new () => {
    decompressChunk(to: number, room: number, from: number, length: number): number;
    delete(): void;
  };
}

export async function loadZstd(): Promise<LoadedCodec> {
  const [library] = await Promise.all([Zstd.load(), encoder.init()]);
  const module = (library as unknown as { _mainModule: { _module: ZstdModule } })._mainModule._module;
  const room = 2 * MAX_BLOCK_BYTES;
  const from = module._malloc(room);
  const to = module._malloc(room);

  function* readFrames(input: ParserInput): Parsing<Buffer> {
    const stream = new module.zstd();
    function decode(bytes: Uint8Array): Buffer {
      module.HEAPU8.set(bytes, from);
      const length = stream.decompressChunk(to, room, from, bytes.length);
      return Buffer.from(module.HEAPU8.subarray(to, to + length));
    }
    try {
      do {
        const magic = (yield* input.peek(4)).readUInt32LE();
        if (magic === FRAME_MAGIC) yield* readFrame(input, decode);
        else if ((magic & ~15) === SKIPPABLE_MAGIC) yield* skipFrame(input);
        else throw new Damage(`no frame starts at byte ${input.position}`);
      } while (yield* input.has(1));
    } finally {
      stream.delete();
    }
  }

  return { compress: inPieces((bytes) => encoder.compress(bytes, LEVEL)), ...decompressing(readFrames) };
}

function* readFrame(input: ParserInput, decode: (bytes: Uint8Array) => Buffer): Parsing<Buffer> {
  const start = yield* input.peek(6);
  const hasChecksum = (start[4]! & 4) !== 0;
  decode(yield* input.take(headerLength(start[4]!, start[5]!)));
  for (let last = false; !last; ) {
    const header = (yield* input.peek(3)).readUIntLE(0, 3);
    const size = header >> 3;
    last = (header & 1) === 1;
    if (size > MAX_BLOCK_BYTES) throw Damage.tooLarge(MAX_BLOCK_BYTES);
    const raw = decode(yield* input.take(3 + (((header >> 1) & 3) === RLE_BLOCK ? 1 : size)));
    if (raw.length > 0) yield raw;
    else if (size > 0) throw new Damage(`the block before byte ${input.position} does not decode`);
  }
  if (hasChecksum) decode(yield* input.take(4));
  if (decode(PROBE).length !== 1) throw new Damage("a frame's checksum or length does not match its content");
}

function headerLength(descriptor: number, windowByte: number): number {
  const singleSegment = (descriptor >> 5) & 1;
  const window = 2 ** (10 + (windowByte >> 3));
  if (!singleSegment && window > MAX_WINDOW_BYTES) {
    throw new Damage(`it needs a window of ${formatBytes(window)}`, "Compress it again without --long.");
  }
  return 6 - singleSegment + [0, 1, 2, 4][descriptor & 3]! + [singleSegment, 2, 4, 8][descriptor >> 6]!;
}

function* skipFrame(input: ParserInput): Parsing<never> {
  for (let left = (yield* input.take(8)).readUInt32LE(4); left > 0; left -= MAX_BLOCK_BYTES) {
    yield* input.take(Math.min(left, MAX_BLOCK_BYTES));
  }
}
