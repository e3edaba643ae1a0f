// Snappy blocks, on hysnappy, whose WebAssembly is inline.
import { snappyCompressor, snappyUncompressor } from "hysnappy";
import { type BlockFormat, hadoopFrames } from "./hadoop-frames.js";

export const snappyBlocks: BlockFormat = {
  compress: snappyCompressor(),
  decompress: snappyUncompressor(),
  rawLength(block) {
    let length = 0;
    for (let i = 0; i < Math.min(block.length, 5); i++) {
      length += (block[i]! & 0x7f) * 128 ** i;
      if (block[i]! < 0x80) return length;
    }
    return Number.NaN;
  },
  otherMagic: 0xff060000,
};

export const snappy = hadoopFrames(snappyBlocks);
