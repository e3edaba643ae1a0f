// For output formats that want plain keys and values rather than their bytes.
import { ByteReader } from "../base/byte-reader.js";
import type { RecordWriter, WriteContext } from "./output-format.js";

export function decodingWriter<K, V>(
  { keyType, valueType }: WriteContext<K, V>,
  writer: { write(key: K, value: V): void; close(): void },
): RecordWriter {
  const reader = new ByteReader();
  return {
    write({ memory, keyStart, valueStart, end }) {
      const key = keyType.decode(reader.over(memory, keyStart, valueStart), true);
      writer.write(key, valueType.decode(reader.over(memory, valueStart, end), true));
    },
    close: () => writer.close(),
  };
}
