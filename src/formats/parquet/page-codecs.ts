// Parquet's codecs. It uses snappy and lz4 blocks bare, without Hadoop's framing.
import { brotliDecompressSync } from "node:zlib";
import { Damage } from "../../compression/codec.js";
import { codecs } from "../../compression/codecs.js";
import { type BlockFormat, readBlock } from "../../compression/hadoop-frames.js";

export interface PageCodec {
  /** Absent for a codec that is only read. */
  readonly compress?: (bytes: Uint8Array) => Uint8Array;
  decompress(bytes: Buffer, rawLength: number): Uint8Array;
}

export async function loadPageCodec(name: string): Promise<PageCodec> {
  switch (name) {
    case "UNCOMPRESSED":
      return { decompress: (bytes) => bytes };
    case "SNAPPY":
      return bare((await import("../../compression/snappy.js")).snappyBlocks);
    case "LZ4_RAW":
      return bare((await import("../../compression/lz4.js")).lz4Blocks);
    case "LZ4":
      return codecs.lz4.load();
    case "GZIP":
      return codecs.gzip.load();
    case "ZSTD":
      return codecs.zstd.load();
    case "BROTLI":
      return { decompress: (bytes, rawLength) => brotliDecompressSync(bytes, { maxOutputLength: rawLength }) };
    default:
      throw new Damage(
        `it is compressed with ${name}, which howdah does not have`,
        "Write it again with snappy or zstd.",
      );
  }
}

function bare(format: BlockFormat): PageCodec {
  return { compress: format.compress, decompress: (bytes, rawLength) => readBlock(format, bytes, rawLength) };
}
