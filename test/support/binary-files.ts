// Writing files through an output format, and damaging them.
import { createHash } from "node:crypto";
import fc from "fast-check";
import { ByteWriter } from "../../src/base/byte-writer.js";
import type { OutputFormat } from "../../src/model/output-format.js";
import type { DataType } from "../../src/model/types/data-type.js";
import { configured } from "./formats.js";

/** The bytes and the extension of the part file that `format` makes of `records`. */
export async function writeWith(
  format: OutputFormat,
  [keyType, valueType]: readonly [DataType<any>, DataType<any>],
  records: Iterable<readonly [unknown, unknown]>,
  properties = {},
) {
  const file = new ByteWriter();
  let extension = "";
  const open = await format.prepare({ conf: configured(properties), keyType, valueType });
  const writer = open((chosen) => {
    extension = chosen;
    return { write: (bytes) => file.bytes(bytes), close() {} };
  });
  const out = new ByteWriter();
  for (const [key, value] of records) {
    out.length = 0;
    keyType.encode(key, out, true);
    const valueStart = out.length;
    valueType.encode(value, out, true);
    writer.write({ memory: out.memory, keyStart: 0, valueStart, end: out.length });
  }
  writer.close();
  return { bytes: file.written(), extension };
}

export function compressedWith(codec: string, type = "RECORD") {
  const compress = "mapreduce.output.fileoutputformat.compress";
  return { [compress]: true, [`${compress}.codec`]: codec, [`${compress}.type`]: type };
}

/** The digest in test/vectors/files/manifest.json: of each item, after its length. */
export function manifestDigest(items: Uint8Array[]) {
  const out = new ByteWriter();
  for (const item of items) {
    out.int32(item.length);
    out.bytes(item);
  }
  return createHash("sha256").update(out.written()).digest("hex");
}

/** Copies of `original` in which a few runs of bytes are replaced, removed or inserted. */
export function mutationsOf(original: Uint8Array) {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0x7f, 0x80, 0x8c, 0xff));
  const edit = fc.tuple(
    fc.noBias(fc.nat(original.length)),
    fc.array(byte, { maxLength: 4 }),
    fc.constantFrom(0, 0, 0, 1, -1),
  );
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    let bytes = Buffer.from(original);
    for (const [at, run, shift] of edits) {
      bytes = Buffer.concat([
        bytes.subarray(0, at),
        Buffer.from(run),
        bytes.subarray(at + Math.max(run.length + shift, 0)),
      ]);
    }
    return bytes;
  });
}
