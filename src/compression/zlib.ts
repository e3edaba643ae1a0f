// gzip, and the zlib-wrapped deflate that Hadoop calls DefaultCodec, on Node's own zlib.
import * as zlib from "node:zlib";
import { Deflate, Gunzip, Gzip, Inflate } from "minizlib";
import { KB } from "../base/display.js";
import { errorCode } from "../base/errors.js";
import { Damage, type LoadedCodec } from "./codec.js";
import { ANY_WINDOW, reusing, SHORT_BYTES, SMALL_TABLES } from "./short-zlib.js";

const OUTPUT_CHUNK_BYTES = 256 * KB;
const ZLIB_HEADER = [0x78, 0x9c];
const ADLER_MODULUS = 65521;
/** Sums of this many bytes stay within 31 bits. */
const ADLER_RUN = 2048;

export const gzip = zlibCodec({
  compress: zlib.gzipSync,
  decompress: zlib.gunzipSync,
  compressShort: reusing(Gzip, SMALL_TABLES),
  decompressShort: reusing(Gunzip, ANY_WINDOW),
  createInflater: zlib.createGunzip,
});

export const deflate: LoadedCodec = {
  ...zlibCodec({
    compress: zlib.deflateSync,
    decompress: zlib.inflateSync,
    compressShort: reusing(Deflate, SMALL_TABLES),
    decompressShort: reusing(Inflate, ANY_WINDOW),
    createInflater: zlib.createInflate,
  }),
  compressAsOne,
};

interface ZlibCalls {
  compress(bytes: Uint8Array, options: zlib.ZlibOptions): Buffer;
  decompress(bytes: Uint8Array, options: zlib.ZlibOptions): Buffer;
  compressShort(bytes: Uint8Array): Buffer;
  decompressShort(bytes: Uint8Array): Buffer;
  createInflater(options: zlib.ZlibOptions): zlib.Gunzip;
}

function zlibCodec({ compress, decompress, compressShort, decompressShort, createInflater }: ZlibCalls): LoadedCodec {
  return {
    compress: (bytes) => (bytes.length < SHORT_BYTES ? compressShort(bytes) : compress(bytes, {})),
    decompress(bytes, limit) {
      try {
        const raw =
          bytes.length < SHORT_BYTES ? decompressShort(bytes) : decompress(bytes, { maxOutputLength: limit + 1 });
        if (raw.length > limit) throw Damage.pastRecordLimit(limit);
        return raw;
      } catch (error) {
        throw errorCode(error) === "ERR_BUFFER_TOO_LARGE" ? Damage.pastRecordLimit(limit) : asDamage(error);
      }
    },
    async *decompressChunks(chunks) {
      const source = chunks[Symbol.asyncIterator]();
      try {
        let rest: Buffer | undefined = Buffer.alloc(0);
        while (rest) {
          rest = yield* inflateStream(createInflater({ chunkSize: OUTPUT_CHUNK_BYTES }), rest, source);
          rest = await skipPadding(rest, source);
        }
      } catch (error) {
        throw asDamage(error);
      } finally {
        await source.return?.();
      }
    },
  };
}

/** Raw deflate that is flushed to a byte boundary can be joined, so only the header and checksum are ours. */
function compressAsOne(): (bytes: Uint8Array, last: boolean) => Uint8Array {
  let checksum: number | undefined;
  return (bytes, last) => {
    const header = Buffer.from(checksum === undefined ? ZLIB_HEADER : []);
    const body = zlib.deflateRawSync(bytes, last ? {} : { finishFlush: zlib.constants.Z_SYNC_FLUSH });
    const trailer = Buffer.alloc(last ? 4 : 0);
    checksum = adler32(bytes, checksum);
    if (last) trailer.writeInt32BE(checksum);
    return Buffer.concat([header, body, trailer]);
  };
}

function adler32(bytes: Uint8Array, before = 1): number {
  let low = before & 0xffff;
  let high = before >>> 16;
  for (let at = 0; at < bytes.length; low %= ADLER_MODULUS, high %= ADLER_MODULUS) {
    for (const end = Math.min(at + ADLER_RUN, bytes.length); at < end; at++) {
      low += bytes[at]!;
      high += low;
    }
  }
  return (high << 16) | low;
}

/** Inflates `first` and then `source` until the inflater stops. Returns the bytes that it left, which Node would drop. */
async function* inflateStream(
  inflater: zlib.Gunzip,
  first: Buffer,
  source: AsyncIterator<Buffer>,
): AsyncGenerator<Buffer, Buffer> {
  let chunk = first;
  let fed = 0;
  async function feed(): Promise<void> {
    for (;;) {
      fed += chunk.length;
      await new Promise((resolve) => inflater.write(chunk, resolve));
      if (inflater.destroyed || inflater.bytesWritten < fed) return;
      const next = await source.next();
      if (next.done) return void inflater.end();
      chunk = next.value;
    }
  }
  feed().catch((error) => inflater.destroy(error));
  yield* inflater;
  return chunk.subarray(chunk.length - (fed - inflater.bytesWritten));
}

/** Skips the zeros that pad a file to a block size, as `gunzip` does. Undefined if nothing else follows. */
async function skipPadding(first: Buffer, source: AsyncIterator<Buffer>): Promise<Buffer | undefined> {
  for (let chunk = first; ; ) {
    const start = chunk.findIndex((byte) => byte !== 0);
    if (start >= 0) return chunk.subarray(start);
    const next = await source.next();
    if (next.done) return undefined;
    chunk = next.value;
  }
}

function asDamage(error: unknown): unknown {
  const code = errorCode(error);
  if (code === "Z_BUF_ERROR") return Damage.truncated();
  return code?.startsWith("Z_") ? Damage.from(error) : error;
}
