// Bytes as a file system delivers them, and back.

export async function* chunksOf(bytes: Uint8Array, size = 65536) {
  for (let at = 0; at < bytes.length; at += size) yield Buffer.from(bytes.subarray(at, at + size));
}

export async function joined(chunks: AsyncIterable<Uint8Array>) {
  const parts = [];
  for await (const chunk of chunks) parts.push(chunk);
  return Buffer.concat(parts);
}
