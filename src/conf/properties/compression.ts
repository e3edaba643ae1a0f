// The properties of the codecs, and of the formats that compress within a file.
import { booleanProperty, byteSizeProperty, enumProperty, stringProperty } from "../property.js";

export const compressionProperties = {
  compressOutput: booleanProperty("mapreduce.output.fileoutputformat.compress", false, "Compress the output files."),
  outputCodec: stringProperty(
    "mapreduce.output.fileoutputformat.compress.codec",
    "org.apache.hadoop.io.compress.DefaultCodec",
    "The codec for output: gzip, deflate, bzip2, snappy, lz4, zstd, or Hadoop's class for one of them.",
  ),
  sequenceFileCompression: enumProperty(
    "mapreduce.output.fileoutputformat.compress.type",
    "RECORD",
    "What a compressed SequenceFile compresses: each value alone, or blocks of records, which is smaller and faster.",
    { choices: ["NONE", "RECORD", "BLOCK"] },
  ),
  sequenceFileBlockBytes: byteSizeProperty(
    "io.seqfile.compress.blocksize",
    1_000_000,
    "The keys and values in one block of a SequenceFile, before compression.",
    { min: 1, max: 2 ** 28 },
  ),
  parquetCodec: enumProperty(
    "parquet.compression",
    undefined,
    "The codec inside Parquet output. Unset, it is the codec for output if that is compressed, and otherwise snappy.",
    { choices: ["UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW"] },
  ),
  parquetGroupBytes: byteSizeProperty(
    "parquet.block.size",
    "16m",
    "The memory that the rows of one Parquet row group take before they are written.",
    { min: 1, max: 2 ** 30 },
  ),
  compressSpills: booleanProperty("mapreduce.map.output.compress", false, "Compress map output on its way to disk."),
  spillCodec: stringProperty(
    "mapreduce.map.output.compress.codec",
    "org.apache.hadoop.io.compress.SnappyCodec",
    "The codec for map output.",
    { differs: "Hadoop's default, deflate, compresses more slowly than a disk writes." },
  ),
};
