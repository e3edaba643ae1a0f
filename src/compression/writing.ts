// Compression of what a job writes, as its properties ask: output files and spills.
import { ByteWriter } from "../base/byte-writer.js";
import type { ByteSink } from "../base/bytes.js";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { compressionProperties as properties } from "../conf/properties/compression.js";
import type { Property } from "../conf/property.js";
import type { CreateFile } from "../model/output-format.js";
import { type Codec, Damage, damagedFile, type LoadedCodec } from "./codec.js";
import { codecNamed, codecs } from "./codecs.js";

/** Large enough that starting afresh costs little, and just within one bzip2 block. */
const PIECE_BYTES = 880_000;

/** Results are borrowed until the next call. */
export interface BlockCompressor {
  compress(bytes: Uint8Array): Uint8Array;
  decompress(bytes: Uint8Array, rawLength: number): Uint8Array;
}

/** The codec for output files; undefined if they are not compressed. */
export function outputCodec(conf: Configuration): Codec | undefined {
  return conf.read(properties.compressOutput) ? readCodec(conf, properties.outputCodec) : undefined;
}

/** Returns a function that opens one text file, compressed if the job asks. Such files can be joined end to end. */
export async function prepareTextFiles(conf: Configuration): Promise<(createFile: CreateFile) => ByteSink> {
  const codec = outputCodec(conf);
  if (!codec) return (createFile) => createFile("");
  const loaded = await codec.load();
  return (createFile) => compressingSink(createFile(codec.extension), loaded);
}

export async function spillCompressor(conf: Configuration): Promise<BlockCompressor | undefined> {
  if (!conf.read(properties.compressSpills)) return undefined;
  const codec = readCodec(conf, properties.spillCodec);
  const { compress, decompress } = await codec.load();
  return {
    compress,
    decompress(bytes, rawLength) {
      try {
        const raw = decompress(bytes, rawLength);
        if (raw.length !== rawLength) throw Damage.truncated();
        return raw;
      } catch (error) {
        throw damagedFile("a spill file", codec.name, Damage.from(error));
      }
    },
  };
}

function readCodec(conf: Configuration, property: Property<string>): Codec {
  const name = conf.read(property);
  const codec = codecNamed(name);
  if (codec) return codec;
  throw new HowdahError(
    "UNKNOWN_CODEC",
    `${property.name} is "${name}", which is not a codec that howdah has. Use one of ${Object.keys(codecs).join(", ")}.`,
  );
}

/** Calls must block and Node's zlib streams do not, so the file is compressed a piece at a time. */
function compressingSink(file: ByteSink, codec: LoadedCodec): ByteSink {
  const pending = new ByteWriter();
  const compress = codec.compressAsOne?.() ?? codec.compress;
  function flush(last: boolean): void {
    file.write(compress(pending.written(), last));
    pending.length = 0;
  }
  return {
    write(bytes) {
      for (let rest = bytes; rest.length > 0; ) {
        if (pending.length === PIECE_BYTES) flush(false);
        const room = PIECE_BYTES - pending.length;
        pending.bytes(rest.subarray(0, room));
        rest = rest.subarray(room);
      }
    },
    close() {
      flush(true);
      file.close();
    },
  };
}
