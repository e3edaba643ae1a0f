// The codecs, by file extension and by name. Each loads its library on first use.
import { Codec } from "./codec.js";

const PACKAGE = "org.apache.hadoop.io.compress.";

export const codecs = {
  gzip: new Codec("gzip", ".gz", `${PACKAGE}GzipCodec`, async () => (await import("./zlib.js")).gzip),
  deflate: new Codec("deflate", ".deflate", `${PACKAGE}DefaultCodec`, async () => (await import("./zlib.js")).deflate),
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
    .replace(PACKAGE, "")
    .toLowerCase()
    .replace(/codec$/, "");
}
