// LZ4 blocks, on lz4-wasm-nodejs. It reads lz4_wasm_nodejs_bg.wasm from `__dirname`, so a bundle needs that beside it.
import library from "lz4-wasm-nodejs";
import { type BlockFormat, hadoopFrames } from "./hadoop-frames.js";

/** The library puts the raw length before each block; Hadoop does not. */
const PREFIX_BYTES = 4;
const MIN_MATCH = 4;

export const lz4Blocks: BlockFormat = {
  compress: (raw) => library.compress(raw).subarray(PREFIX_BYTES),
  decompress(block, rawLength) {
    const prefixed = Buffer.allocUnsafe(PREFIX_BYTES + block.length);
    prefixed.writeUInt32LE(rawLength);
    prefixed.set(block, PREFIX_BYTES);
    return library.decompress(prefixed);
  },
  rawLength,
  otherMagic: 0x04224d18,
};

export const lz4 = hadoopFrames(lz4Blocks);

/**
 * Adds up the block's sequences; NaN if one reaches outside it. A sequence is a token that holds two
 * lengths, literals, and the distance back to a match. A length of 15 goes on in the bytes that follow.
 */
function rawLength(block: Buffer): number {
  let length = 0;
  for (let at = 0; at < block.length; ) {
    const token = block[at++]!;
    let literals = token >> 4;
    for (let more = literals === 15; more && at < block.length; more = block[at++] === 255) literals += block[at]!;
    at += literals;
    length += literals;
    if (at === block.length) return length;
    const distance = block[at++]! | (block[at++]! << 8);
    if (distance === 0 || distance > length) break;
    let match = token & 15;
    for (let more = match === 15; more && at < block.length; more = block[at++] === 255) match += block[at]!;
    length += match + MIN_MATCH;
  }
  return Number.NaN;
}
