// The codecs, by file extension and by name. Each loads its library on first use.
import { loadBzip2 } from "./bzip2/blocks.js";
import { Codec } from "./codec.js";

const JAVA = "org.apache.hadoop.io.compress.";

export const codecs = {
  gzip: new Codec("gzip", ".gz", `${JAVA}GzipCodec`, async () => (await import("./zlib.js")).gzip),
  deflate: new Codec("deflate", ".deflate", `${JAVA}DefaultCodec`, async () => (await import("./zlib.js")).deflate),
  bzip2: new Codec("bzip2", ".bz2", `${JAVA}BZip2Codec`, loadBzip2),
  snappy: new Codec("snappy", ".snappy", `${JAVA}SnappyCodec`, async () => (await import("./snappy.js")).snappy),
  lz4: new Codec("lz4", ".lz4", `${JAVA}Lz4Codec`, async () => (await import("./lz4.js")).lz4),
  zstd: new Codec("zstd", ".zst", `${JAVA}ZStandardCodec`, async () => (await import("./zstd.js")).loadZstd()),
};

export function codecForPath(path: string): Codec | undefined {
  const extension = path.slice(path.lastIndexOf(".")).toLowerCase();
  return Object.values(codecs).find((codec) => codec.extension === extension);
}

/** Takes what Hadoop does: "org.apache.hadoop.io.compress.GzipCodec", "GzipCodec" or "gzip", in any case. */
export function codecNamed(name: string): Codec | undefined {
  const wanted = alias(name);
  return Object.values(codecs).find((codec) => codec.name === wanted || alias(codec.className) === wanted);
}

function alias(name: string): string {
  return name
    .replace(JAVA, "")
    .toLowerCase()
    .replace(/codec$/, "");
}
