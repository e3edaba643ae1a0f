// What a codec is, and how its failures are worded. The codecs themselves are listed in codecs.ts.
import { formatBytes, MB } from "../base/display.js";
import { errorMessage, HowdahError } from "../base/errors.js";

const PIECE_BYTES = 8 * MB;

/** A codec whose library is loaded. Damaged input throws `Damage`. */
export interface LoadedCodec {
  /** One complete stream. Streams joined end to end read as one. */
  compress(bytes: Uint8Array): Uint8Array;
  /** Present where other programs read only a file's first stream. Returns a function to give each piece of one to. */
  compressAsOne?(): (bytes: Uint8Array, last: boolean) => Uint8Array;
  /** Throws rather than produce more than `limit` bytes. The caller owns the result. */
  decompress(bytes: Uint8Array, limit: number): Buffer;
  /** Every stream in `chunks`, in flat memory. The caller owns each chunk, and may stop early. */
  decompressChunks(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer>;
}

export class Codec {
  private loading: Promise<LoadedCodec> | undefined;

  constructor(
    readonly name: string,
    readonly extension: string,
    /** The Java class that Hadoop's properties and SequenceFiles name it by. */
    readonly className: string,
    private readonly loadLibrary: () => Promise<LoadedCodec>,
  ) {}

  /** True if a reader can start mid-file, with `bzip2Blocks`. */
  get splittable(): boolean {
    return this.name === "bzip2";
  }

  load(): Promise<LoadedCodec> {
    this.loading ??= this.loadLibrary();
    return this.loading;
  }

  /** The content of the file at `path`, given its stored bytes. */
  async *decompress(chunks: AsyncIterable<Buffer>, path: string): AsyncIterable<Buffer> {
    yield* namingDamage((await this.load()).decompressChunks(chunks), path, this.name);
  }
}

/** Makes several streams of a large input, for a library whose WebAssembly memory is capped, as it is on YARN. */
export function inPieces(compress: LoadedCodec["compress"]): LoadedCodec["compress"] {
  return (bytes) => {
    if (bytes.length <= PIECE_BYTES) return compress(bytes);
    const starts = Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, i) => i * PIECE_BYTES);
    return Buffer.concat(starts.map((start) => compress(bytes.subarray(start, start + PIECE_BYTES))));
  };
}

/** What a parser found wrong, as a clause: "it ends too early". Whoever knows the file's name words the error. */
export class Damage extends Error {
  constructor(
    clause: string,
    readonly cure = "If the file is cut short or damaged, copy or write it again; if it has another format, read it as that.",
  ) {
    super(clause);
  }

  static truncated(): Damage {
    return new Damage("it ends too early");
  }

  static tooLarge(limit: number, cure?: string): Damage {
    return new Damage(`it holds a record or block larger than ${formatBytes(limit)}`, cure);
  }

  static pastRecordLimit(limit: number): Damage {
    return Damage.tooLarge(limit, "Unless the file is damaged, raise howdah.record.max.bytes.");
  }

  /** A library's complaint about the bytes that it was given. */
  static from(cause: unknown): Damage {
    return cause instanceof Damage ? cause : Object.assign(new Damage(errorMessage(cause)), { cause });
  }

  /** Calls a library that does nothing but decode, so that whatever it throws is about the bytes. */
  static around<T>(decode: () => T): T {
    try {
      return decode();
    } catch (error) {
      throw Damage.from(error);
    }
  }
}

export function damagedFile(path: string, format: string, damage: Damage): HowdahError {
  const message = `Cannot read ${path} as ${format}: ${damage.message}. ${damage.cure}`;
  return new HowdahError("DAMAGED_FILE", message, { cause: damage.cause });
}

/** Passes `items` on, and turns `Damage` into an error that names the file. */
export async function* namingDamage<T>(items: AsyncIterable<T>, path: string, format: string): AsyncGenerator<T> {
  try {
    yield* items;
  } catch (error) {
    throw error instanceof Damage ? damagedFile(path, format, error) : error;
  }
}
