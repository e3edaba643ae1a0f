// The two builds of libbz2: one decodes well, and only the other encodes. Each loads on its own.

/** Run-length coding lets a block of 900 KB stand for 46.6 MB. Output sizes are tried in turn. */
const OUTPUT_SIZES = [1_500_000, 8_000_000, 47_000_000];
const BLOCK_SIZE_100K = 9;
const DEFAULT_WORK_FACTOR = 30;

interface Encoder {
  compressBZ2(bytes: Uint8Array, blockSize: number, workFactor: number): Encoded;
}

interface Encoded {
  readonly error: number;
  readonly output: Uint8Array;
  delete(): void;
}

/** Decodes a stream of one block; undefined if it is damaged. */
export type DecodeBlock = (stream: Uint8Array) => Uint8Array | undefined;

/** @foxglove/wasm-bz2 reads module.wasm from `__dirname`, so a bundle needs that beside it. */
export async function loadDecoder(): Promise<DecodeBlock> {
  const { default: Bzip2 } = await import("@foxglove/wasm-bz2");
  const decoder = await withoutProcessListeners(() => Bzip2.init());
  return (stream) => {
    for (const size of OUTPUT_SIZES) {
      try {
        return decoder.decompress(stream, size);
      } catch (error) {
        if (!/^Error: BZ2 decompression failed: -[4578]/.test(String(error))) throw error;
        if (!String(error).includes("BZ_OUTBUFF_FULL")) break;
      }
    }
    return undefined;
  };
}

export async function loadEncoder(): Promise<(bytes: Uint8Array) => Uint8Array> {
  // @ts-expect-error The package has no types.
  const { default: create } = await import("libbzip2-wasm");
  const encoder: Encoder & { then(ready: () => void): void } = withoutProcessListeners(create);
  // The module is a thenable that resolves to itself, so awaiting it would never end.
  await new Promise<void>((resolve) => encoder.then(() => resolve()));
  return (bytes) => {
    const result = encoder.compressBZ2(bytes, BLOCK_SIZE_100K, DEFAULT_WORK_FACTOR);
    try {
      if (result.error !== 0) throw new Error(`libbz2 failed to compress, with code ${result.error}`);
      return result.output.slice();
    } finally {
      result.delete();
    }
  };
}

/** Both libraries, as they start, add listeners that would change how the whole process fails. */
function withoutProcessListeners<T>(start: () => T): T {
  const emitter: NodeJS.EventEmitter = process;
  const events = ["uncaughtException", "unhandledRejection"];
  const before = new Set(events.flatMap((event) => emitter.listeners(event)));
  const result = start();
  for (const event of events) {
    for (const listener of emitter.listeners(event)) {
      if (!before.has(listener)) emitter.removeListener(event, listener as () => void);
    }
  }
  return result;
}
