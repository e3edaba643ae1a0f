import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { parquetOutput, sequenceFileOutput, t, textOutput } from "../../../src/index.js";
import { compressedWith, writeWith } from "../binary-files.js";
import { type ContractCase, type Files, jobFile, linesOf } from "./case.js";

const CODECS = ["bzip2", "deflate", "gzip", "lz4", "snappy", "zstd"];
const INPUTS = ["text", "csv", "json", "sequence", "parquet"];
const write = (format, name: string, properties = {}) =>
  writeWith(format, [t.text, t.int], [[name, name.length]], properties);

async function files() {
  const made: Files = {
    "in/csv/rows.csv": 'word,n\n"csv",3\n',
    "in/json/rows.jsonl": '{"word":"json","n":4}\n',
    "in/sequence/rows.seq": (await write(sequenceFileOutput(), "sequence", compressedWith("snappy", "BLOCK"))).bytes,
    "in/parquet/rows.parquet": (await write(parquetOutput({ columns: ["word", "n"] }), "parquet")).bytes,
  };
  for (const codec of CODECS) {
    const { bytes, extension } = await write(textOutput(), codec, compressedWith(codec));
    made[`in/text/rows${extension}`] = bytes;
  }
  return made;
}

export const formats: ContractCase = {
  // One map reads all six codecs, so that all their WebAssembly memories are in one container.
  name: "every codec and format, as several inputs and outputs",
  files,
  command: (input, output) => [
    "run",
    jobFile("formats.ts"),
    ...INPUTS.map((name) => `${name}=${input}/${name}`),
    output,
  ],
  properties: {
    ...compressedWith("gzip"),
    "howdah.input.pack": true,
    "mapreduce.map.output.compress": true,
    "mapreduce.map.output.compress.codec": "bzip2",
    "parquet.compression": "zstd",
  },
  check({ output }) {
    const words = [...CODECS, ...INPUTS.slice(1)].sort();
    const lines = (name: string) => linesOf(gunzipSync(output[name]));
    expect(lines("part-r-00000.gz")).toEqual(words.map((word) => `${word}\t${word.length}`));
    expect(lines("csv-r-00000.gz").slice(1)).toEqual(words.map((word) => `${word},${word.length}`));
    expect(lines("json-r-00000.gz").map((line) => Object.values(JSON.parse(line)))).toEqual(
      words.map((word) => [word, word.length]),
    );
    const starts = (prefix: string) =>
      Object.entries(output)
        .find(([name]) => name.startsWith(prefix))![1]
        .toString("latin1", 0, 3);
    expect([starts("sequence-"), starts("parquet-")]).toEqual(["SEQ", "PAR"]);
  },
};
