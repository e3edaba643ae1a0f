// Lines of 100 bytes to sort: a random key of ten characters, a space and a random payload.
import { join } from "node:path";
import { type Dataset, GB, writeLines } from "./dataset.js";
import { Random } from "./random.js";

const ALPHABET = Buffer.from("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
const LINE_BYTES = 100;
const KEY_BYTES = 10;

export function recordsBytes(scale: number): number {
  return Math.ceil((GB * scale) / LINE_BYTES) * LINE_BYTES;
}

export const records: Dataset = {
  name: "records",
  generate(folder, scale) {
    const random = new Random(5);
    writeLines(join(folder, "records.txt"), recordsBytes(scale), (buffer, start) => {
      const end = start + LINE_BYTES;
      for (let at = start; at < end; at += 5) {
        const bits = random.bits();
        for (let i = 0; i < 5; i++) buffer[at + i] = ALPHABET[(bits >>> (6 * i)) & 63]!;
      }
      buffer[start + KEY_BYTES] = 0x20;
      buffer[end - 1] = 0x0a;
      return end;
    });
  },
};
