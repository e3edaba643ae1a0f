// The 48-bit markers that start a bzip2 block and end a stream. They may begin at any bit.
// Each is followed by a 32-bit checksum: of the block, or of the stream's blocks.

const BLOCK = [0x314159, 0x265359] as const;
const END = [0x177245, 0x385090] as const;
const STREAM_HEADER = "BZh9";
const MARKER_BITS = 48;
export const MARKER_AND_CHECKSUM_BITS = 80;

let knownPairs: Uint8Array | undefined;

/** Wherever in its first byte a marker begins, its next two bytes are one of these pairs. */
function markerPairs(): Uint8Array {
  const pairs = new Uint8Array(0x10000);
  for (const [high] of [BLOCK, END]) for (let shift = 0; shift < 8; shift++) pairs[(high >> shift) & 0xffff] = 1;
  return pairs;
}

/** Up to 24 bits. */
function readBits(bytes: Buffer, bit: number, count: number): number {
  const at = bit >> 3;
  const word = (bytes[at]! << 24) | (bytes[at + 1]! << 16) | (bytes[at + 2]! << 8) | bytes[at + 3]!;
  return (word << (bit & 7)) >>> (32 - count);
}

export function markerAt(bytes: Buffer, bit: number): "block" | "end" | undefined {
  const high = readBits(bytes, bit, 24);
  const low = readBits(bytes, bit + 24, 24);
  if (high === BLOCK[0] && low === BLOCK[1]) return "block";
  return high === END[0] && low === END[1] ? "end" : undefined;
}

export function checksumAfter(bytes: Buffer, markerBit: number): number {
  return (readBits(bytes, markerBit + MARKER_BITS, 16) << 16) | readBits(bytes, markerBit + MARKER_BITS + 16, 16);
}

/** The first bit from which a marker would no longer fit in `bytes`. */
export function searchEnd(bytes: Buffer): number {
  return Math.max(bytes.length * 8 - MARKER_BITS + 1, 0);
}

export function findMarker(bytes: Buffer, fromBit: number): number | undefined {
  knownPairs ??= markerPairs();
  const pairs = knownPairs;
  const end = searchEnd(bytes);
  for (let at = fromBit >> 3; at * 8 < end; at++) {
    if (pairs[(bytes[at + 1]! << 8) | bytes[at + 2]!] === 0) continue;
    for (let bit = Math.max(at * 8, fromBit); bit < Math.min(at * 8 + 8, end); bit++) {
      if (markerAt(bytes, bit)) return bit;
    }
  }
  return undefined;
}

/** Makes a complete stream of the one block at bits [start, end), since libbz2 decodes nothing less. */
export function streamOfBlock(bytes: Buffer, start: number, end: number): Buffer {
  const stream = Buffer.alloc(STREAM_HEADER.length + Math.ceil((end - start + MARKER_AND_CHECKSUM_BITS) / 8));
  let to = stream.write(STREAM_HEADER);
  let from = start;
  for (; from + 8 <= end; from += 8) stream[to++] = readBits(bytes, from, 8);
  let bit = to * 8;
  function append(value: number, count: number): void {
    for (let i = count - 1; i >= 0; i--, bit++) stream[bit >> 3]! |= ((value >> i) & 1) << (7 - (bit & 7));
  }
  append(readBits(bytes, from, end - from), end - from);
  append(END[0], 24);
  append(END[1], 24);
  append(checksumAfter(bytes, start), 32);
  return stream;
}
