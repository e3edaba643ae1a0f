// The hashes of Streaming's two partitioners, bit for bit as in Hadoop.
import { type KeyField, locate } from "./key-fields.js";
import { Span } from "./span.js";

export type KeyHash = (key: Span) => number;

function hashOnto(seed: number, { memory: { view }, start, end }: Span): number {
  let hash = seed;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + view.getInt8(at)) | 0;
  return hash;
}

/** HashPartitioner. */
export const wholeKeyHash: KeyHash = (key) => hashOnto(1, key);

/** KeyFieldBasedPartitioner. */
export function keyFieldHash(fields: readonly KeyField[], separator: Buffer): KeyHash {
  if (fields.length === 0) return javaStringHash;
  const part = new Span();
  return (key) =>
    fields.reduce((hash, field) => (locate(field, separator, key, part) ? hashOnto(hash, part) : hash), 0);
}

function javaStringHash({ memory, start, end }: Span): number {
  const text = memory.bytes.toString("utf8", start, end);
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}
