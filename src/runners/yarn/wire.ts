// Hadoop's way of writing bytes and text: a vint length, then the data. Split files and Pipes both use it.
import type { ByteWriter } from "../../base/byte-writer.js";
import { writeVint } from "../../base/vint.js";

export function writeField(out: ByteWriter, data: Uint8Array | string): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  writeVint(out, bytes.length);
  out.bytes(bytes);
}
