// For output formats that make one line of text from each record.
import { ByteWriter } from "../base/byte-writer.js";
import { KB } from "../base/display.js";
import { prepareTextFiles } from "../compression/index.js";
import { decodingWriter } from "../model/decoding-writer.js";
import type { CreateFile, RecordWriter, WriteContext } from "../model/output-format.js";
import { LF } from "./text/encoding.js";

const FLUSH_BYTES = 64 * KB;

/** The result of an output format's `prepare`. Files are UTF-8, and compressed if the job asks. */
export async function prepareLineWriters<K, V>(
  context: WriteContext<K, V>,
  line: (key: K, value: V) => string,
  firstLine?: string,
): Promise<(createFile: CreateFile) => RecordWriter> {
  const open = await prepareTextFiles(context.conf);
  return (createFile) => {
    const file = open(createFile);
    const pending = new ByteWriter();
    function flush(): void {
      file.write(pending.written());
      pending.length = 0;
    }
    function add(text: string): void {
      pending.text(text);
      pending.byte(LF);
      if (pending.length >= FLUSH_BYTES) flush();
    }
    if (firstLine !== undefined) add(firstLine);
    return decodingWriter(context, {
      write: (key, value) => add(line(key, value)),
      close() {
        flush();
        file.close();
      },
    });
  };
}
