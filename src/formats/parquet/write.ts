// Writes Parquet files a row group at a time. schema.ts decides the columns.
import type { CompressionCodec, SchemaElement } from "hyparquet";
import { ByteWriter as ParquetBytes, ParquetWriter } from "hyparquet-writer";
import { HowdahError } from "../../base/errors.js";
import { outputCodec } from "../../compression/writing.js";
import type { Configuration } from "../../conf/configuration.js";
import { compressionProperties } from "../../conf/properties/compression.js";
import { decodingWriter } from "../../model/decoding-writer.js";
import type { CreateFile, RecordWriter, WriteContext } from "../../model/output-format.js";
import { loadPageCodec } from "./page-codecs.js";
import { type RecordColumn, recordColumns } from "./schema.js";

/** What a value takes on the heap, beyond its encoded bytes. */
const VALUE_OVERHEAD_BYTES = 24;
const PARQUET_CODECS: Record<string, CompressionCodec> = {
  gzip: "GZIP",
  deflate: "GZIP",
  snappy: "SNAPPY",
  lz4: "LZ4_RAW",
  zstd: "ZSTD",
};

export async function prepareFiles(
  context: WriteContext<unknown, unknown>,
  names?: readonly string[],
): Promise<(createFile: CreateFile) => RecordWriter> {
  const columns = recordColumns(context.keyType.shape, context.valueType.shape, names);
  const schema = [{ name: "root", num_children: columns.length }, ...columns.flatMap(({ elements }) => elements)];
  const groupBytes = context.conf.read(compressionProperties.parquetGroupBytes);
  const codec = chooseCodec(context.conf);
  const compressors = { [codec]: (await loadPageCodec(codec)).compress };

  return (createFile) => {
    const file = createFile(".parquet");
    const bytes = new ParquetBytes();
    const parquet = new ParquetWriter({ writer: bytes, schema, codec, compressors });
    const data = columns.map((): unknown[] => []);
    let pendingBytes = 0;
    function drain(): void {
      file.write(bytes.getBytes());
      bytes.index = 0;
    }
    function writeGroup(): void {
      const columnData = columns.map((column, i) => ({ ...columnOptions(column), data: data[i]! }));
      parquet.write({ columnData, rowGroupSize: Infinity });
      for (const values of data) values.length = 0;
      pendingBytes = 0;
      drain();
    }
    const rows = decodingWriter(context, {
      write(key, value) {
        for (let i = 0; i < columns.length; i++) data[i]!.push(columns[i]!.convert(columns[i]!.pick(key, value)));
      },
      close() {
        writeGroup();
        parquet.schema = schema.map(markedAsJson);
        parquet.finish();
        drain();
        file.close();
      },
    });
    return {
      write(record) {
        rows.write(record);
        pendingBytes += record.end - record.keyStart + schema.length * VALUE_OVERHEAD_BYTES;
        if (pendingBytes >= groupBytes) writeGroup();
      },
      close: rows.close,
    };
  };
}

/** A dictionary would turn -0 into 0, so floating-point columns go without. */
function columnOptions({ elements }: RecordColumn): { name: string; encoding: "PLAIN" | undefined } {
  const hasFloats = elements.some(({ type }) => type === "FLOAT" || type === "DOUBLE");
  return { name: elements[0]!.name, encoding: hasFloats ? "PLAIN" : undefined };
}

/** Readers look for this mark. It comes last because hyparquet-writer, seeing it, would drop a JSON `null`. */
function markedAsJson(element: SchemaElement): SchemaElement {
  return element.logical_type?.type === "JSON" ? { ...element, converted_type: "JSON" } : element;
}

function chooseCodec(conf: Configuration): CompressionCodec {
  const chosen = conf.read(compressionProperties.parquetCodec) ?? PARQUET_CODECS[outputCodec(conf)?.name ?? "snappy"];
  if (chosen) return chosen;
  throw new HowdahError(
    "UNKNOWN_CODEC",
    `Parquet has no ${outputCodec(conf)?.name} codec. Set ${compressionProperties.outputCodec.name} to gzip, snappy, lz4 or zstd.`,
  );
}
