// Hadoop's TextOutputFormat: a line for each record, with the key, a separator and the value.
import { ByteReader } from "../base/byte-reader.js";
import { ByteWriter } from "../base/byte-writer.js";
import type { ByteSink } from "../base/bytes.js";
import { KB } from "../base/display.js";
import { prepareTextFiles } from "../compression/index.js";
import { outputProperties } from "../conf/properties/output.js";
import type { EncodedRecord, OutputFormat, RecordWriter } from "../model/output-format.js";
import { type DataType, isTuple } from "../model/types/data-type.js";

const FLUSH_BYTES = 128 * KB;
const NEWLINE = 0x0a;

/** A `t.null` key or value is left out with its separator. The fields of a tuple are separated like key and value. */
export function textOutput(): OutputFormat {
  return {
    concatenable: () => true,
    readBack: async (context) => (await import("./read-back/text.js")).textReader(context),
    async prepare({ conf, keyType, valueType }) {
      const openFile = await prepareTextFiles(conf);
      const separator = conf.read(outputProperties.separator);
      return (createFile) => new LineWriter(openFile(createFile), columnsOf(keyType), columnsOf(valueType), separator);
    },
  };
}

function columnsOf(type: DataType<unknown>): readonly DataType<unknown>[] {
  if (isTuple(type)) return type.fields;
  return type.shape.kind === "null" ? [] : [type];
}

class LineWriter implements RecordWriter {
  private readonly out = new ByteWriter();
  private readonly reader = new ByteReader();

  constructor(
    private readonly file: ByteSink,
    private readonly keyColumns: readonly DataType<unknown>[],
    private readonly valueColumns: readonly DataType<unknown>[],
    private readonly separator: string,
  ) {}

  write({ memory, keyStart, valueStart, end }: EncodedRecord): void {
    const { out, reader, keyColumns, valueColumns, separator } = this;
    reader.over(memory, keyStart, valueStart);
    for (let i = 0; i < keyColumns.length; i++) {
      if (i > 0) out.text(separator);
      keyColumns[i]!.print(reader, out, i === keyColumns.length - 1);
    }
    reader.over(memory, valueStart, end);
    for (let i = 0; i < valueColumns.length; i++) {
      if (i + keyColumns.length > 0) out.text(separator);
      valueColumns[i]!.print(reader, out, i === valueColumns.length - 1);
    }
    if (keyColumns.length + valueColumns.length > 0) out.byte(NEWLINE);
    if (out.length >= FLUSH_BYTES) this.flush();
  }

  close(): void {
    this.flush();
    this.file.close();
  }

  private flush(): void {
    this.file.write(this.out.written());
    this.out.length = 0;
  }
}
