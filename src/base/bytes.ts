// Comparing and copying byte ranges without making a view of each.

/** Destination of a stream of bytes. Calls block, so that a synchronous `context.write` can drive it. */
export interface ByteSink {
  /** `bytes` is borrowed: the caller may change it once this returns. */
  write(bytes: Uint8Array): void;
  close(): void;
}

/**
 * One block of memory, seen as bytes and as words. Word-at-a-time loops may read up to SLACK bytes past
 * the range they were given, so every block has that many spare bytes after `capacity`.
 */
export class Memory {
  static readonly SLACK = 16;
  readonly bytes: Buffer;
  readonly view: DataView;

  constructor(readonly capacity: number) {
    this.bytes = Buffer.allocUnsafeSlow(capacity + Memory.SLACK);
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }
}

/** Orders two byte ranges as unsigned bytes; a prefix comes first. */
export function compareBytes(a: Memory, aStart: number, aEnd: number, b: Memory, bStart: number, bEnd: number): number {
  const left = a.view;
  const right = b.view;
  const lengthOrder = aEnd - aStart - (bEnd - bStart);
  const length = lengthOrder < 0 ? aEnd - aStart : bEnd - bStart;
  for (let i = 0; i < length; i += 4) {
    const x = left.getInt32(aStart + i);
    const y = right.getInt32(bStart + i);
    if (x === y) continue;
    if (i + (Math.clz32(x ^ y) >> 3) >= length) break;
    return x >>> 0 < y >>> 0 ? -1 : 1;
  }
  return lengthOrder;
}

/** Below this length a loop beats making a view for the native copy. */
const NATIVE_COPY_BYTES = 320;

/** Copies from[start, end) to `to` at `at`. May also overwrite up to SLACK bytes after the copy. */
export function copyBytes(from: Memory, start: number, end: number, to: Memory, at: number): void {
  if (end - start < NATIVE_COPY_BYTES) {
    const source = from.view;
    const target = to.view;
    // Doubles are the widest that JavaScript can move, and keep their bits unless they spell NaN.
    for (let i = start, j = at; ; i = (i + 16) | 0, j = (j + 16) | 0) {
      const first = source.getFloat64(i, true);
      const second = source.getFloat64((i + 8) | 0, true);
      if (Number.isNaN(first) || Number.isNaN(second)) break;
      target.setFloat64(j, first, true);
      target.setFloat64((j + 8) | 0, second, true);
      if (i + 16 >= end) return;
    }
  }
  to.bytes.set(new Uint8Array(from.bytes.buffer, start, end - start), at);
}

/** The same memory, with Buffer's methods. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
