// Recognises binary files by their first bytes, so that they are not read as text.
import { HowdahError } from "../base/errors.js";

const UNPACK = "Unpack it first.";

function rename(extensions: string): string {
  return `Add ${extensions} to its name, and it will be decompressed as it is read.`;
}

/** Patterns over hexadecimal digits. Each needs a byte that no text has, so "BZh9..." alone is still text. */
const SIGNATURES: readonly (readonly [pattern: RegExp, what: string, cure: string])[] = [
  [/^1f8b08/, "gzip data", rename(".gz")],
  [/^425a683[1-9](314159265359.{8}0[0-7]|177245385090)/, "bzip2 data", rename(".bz2")],
  [/^(28b52ffd|5.2a4d18)/, "zstd data", rename(".zst")],
  [/^78(9c|da[^89ab])/, "deflate data", rename(".deflate")],
  [/^000[0-4](?!0000).{4}000[0-4](?!0000).{4}(?!00)../, "Hadoop's snappy or lz4 data", rename(".snappy or .lz4")],
  [/^04224d18/, "the lz4 command's data", UNPACK],
  [/^ff060000734e61507059/, "framed snappy data", UNPACK],
  [/^fd377a585a00/, "xz data", UNPACK],
  [/^504b0304/, "a zip archive", UNPACK],
  [/^377abcaf271c/, "a 7z archive", UNPACK],
  [/^53455106/, "a SequenceFile", "Read it with sequenceFileInput()."],
  [/^5041523115/, "a Parquet file", "Read it with parquetInput()."],
];

/** Throws if `firstBytes`, the start of a file that is about to be read as text, are those of a compressed file. */
export function refuseCompressed(firstBytes: Uint8Array, path: string): void {
  const head = Buffer.from(firstBytes.subarray(0, 32)).toString("hex");
  for (const [pattern, what, cure] of SIGNATURES) {
    if (pattern.test(head)) throw new HowdahError("NOT_TEXT", `${path} holds ${what}, not text. ${cure}`);
  }
}
