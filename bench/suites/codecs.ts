// Each codec, and SequenceFiles: one job writes text in the format, and a second reads it back and counts it.
import { MB } from "../../src/base/display.js";
import { textInParts } from "../data/text.js";
import { hadoop } from "../engines/hadoop.js";
import { howdah } from "../engines/howdah.js";
import type { Row, Suite } from "../row.js";

const COMPRESS = "mapreduce.output.fileoutputformat.compress";

export const codecs: Suite = {
  name: "codecs",
  title: "Codecs and SequenceFiles, written and read back",
  rows: [
    roundTrip("gzip", "gzip", 64, compressed("Gzip")),
    roundTrip("deflate", "deflate", 64, compressed("Default")),
    roundTrip("bzip2", "bzip2", 32, compressed("BZip2")),
    roundTrip("snappy", "snappy", 256, compressed("Snappy")),
    roundTrip("lz4", "lz4", 256, compressed("Lz4")),
    roundTrip("zstd", "zstd", 256, compressed("ZStandard")),
    roundTrip("sequence", "SequenceFile", 256, sequenceFile()),
    roundTrip("sequence-block", "SequenceFile, snappy blocks", 256, sequenceFile("Snappy", "BLOCK")),
    roundTrip("sequence-record", "SequenceFile, deflated records", 32, sequenceFile("Default", "RECORD")),
  ],
};

function compressed(codec: string): Record<string, string> {
  return { [COMPRESS]: "true", [`${COMPRESS}.codec`]: `org.apache.hadoop.io.compress.${codec}Codec` };
}

function sequenceFile(codec?: string, type = "NONE"): Record<string, string> {
  return { "roundtrip.sequence": "true", ...(codec && compressed(codec)), [`${COMPRESS}.type`]: type };
}

function roundTrip(name: string, format: string, megabytes: number, properties: Record<string, string>): Row {
  const inputs = [textInParts(megabytes)];
  const options = Object.entries(properties).map(([key, value]) => `-D${key}=${value}`);
  return {
    name,
    title: `${format}, ${megabytes} MB`,
    bytes: megabytes * MB,
    contenders: [howdah("round-trip.ts", inputs, ...options), hadoop("RoundTrip", inputs, properties)],
    floors: { Hadoop: 1 },
  };
}
