// Writes SequenceFiles. After the header (header.ts) come either
//   records: length, key length, key, value (compressed, if there is a codec), and now and then a sync mark; or
//   blocks: a sync mark, a count, and then key lengths, keys, value lengths and values, each compressed alone.
import { ByteWriter } from "../../base/byte-writer.js";
import type { ByteSink } from "../../base/bytes.js";
import { KB } from "../../base/display.js";
import { writeVint } from "../../base/vint.js";
import type { LoadedCodec } from "../../compression/codec.js";
import { outputCodec } from "../../compression/writing.js";
import { compressionProperties } from "../../conf/properties/compression.js";
import type { OutputFormat, RecordWriter } from "../../model/output-format.js";
import { type Layout, SYNC_BYTES, SYNC_ESCAPE, writeHeader } from "./header.js";
import { readSequenceFile } from "./input.js";
import { storedType } from "./writable-classes.js";
import { type WriteWritable, writableWriter } from "./write-writable.js";

const SYNC_INTERVAL_BYTES = 100 * KB;

interface Writers {
  readonly writeKey: WriteWritable;
  readonly writeValue: WriteWritable;
}

export function sequenceFileOutput(): OutputFormat {
  return {
    writesSequenceFiles: true,
    async readBack({ conf, keyType: key, valueType: value }) {
      return async function* ({ path }) {
        for await (const { keys, values } of (await readSequenceFile(path, conf, { key, value })).batches) {
          yield Array.from(keys, (each, i) => [each, values[i]]);
        }
      };
    },
    async prepare({ conf, keyType, valueType }) {
      const compression = conf.read(compressionProperties.sequenceFileCompression);
      const blockBytes = conf.read(compressionProperties.sequenceFileBlockBytes);
      const codec = compression === "NONE" ? undefined : outputCodec(conf);
      const loaded = await codec?.load();
      const inBlocks = codec !== undefined && compression === "BLOCK";
      const layout = { key: storedType(keyType.shape), value: storedType(valueType.shape), codec, inBlocks };
      const writers = { writeKey: writableWriter(keyType), writeValue: writableWriter(valueType) };
      return (createFile) => {
        const file = withHeaderAndMarks(createFile(""), layout);
        return loaded && inBlocks
          ? blockWriter(file, writers, loaded, blockBytes)
          : recordWriter(file, writers, loaded);
      };
    },
  };
}

/**
 * Each write is one stretch between sync marks. Hadoop draws the sync bytes at random, but a job must repeat its
 * output exactly. A hash of the first stretch does, and still differs from the marks of a SequenceFile stored as a value.
 */
function withHeaderAndMarks(file: ByteSink, layout: Layout): ByteSink {
  const mark = new ByteWriter();
  function begin(firstStretch: Uint8Array): void {
    const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
    const sync = hash.update(firstStretch).digest().subarray(0, SYNC_BYTES);
    const header = new ByteWriter();
    writeHeader(layout, sync, header);
    file.write(header.written());
    mark.int32(SYNC_ESCAPE);
    mark.bytes(sync);
  }
  return {
    write(stretch) {
      const first = mark.length === 0;
      if (first) begin(stretch);
      if (!first || layout.inBlocks) file.write(mark.written());
      file.write(stretch);
    },
    close() {
      if (mark.length === 0) begin(new Uint8Array());
      file.close();
    },
  };
}

function recordWriter(file: ByteSink, { writeKey, writeValue }: Writers, codec?: LoadedCodec): RecordWriter {
  const out = new ByteWriter();
  function flush(): void {
    if (out.length > 0) file.write(out.written());
    out.length = 0;
  }
  return {
    write({ memory, keyStart, valueStart, end }) {
      out.reserve(8);
      out.length += 8;
      const keyAt = out.length;
      writeKey(memory, keyStart, valueStart, out);
      const valueAt = out.length;
      writeValue(memory, valueStart, end, out);
      if (codec) {
        const compressed = codec.compress(out.memory.bytes.subarray(valueAt, out.length));
        out.length = valueAt;
        out.bytes(compressed);
      }
      out.memory.view.setInt32(keyAt - 8, out.length - keyAt);
      out.memory.view.setInt32(keyAt - 4, valueAt - keyAt);
      if (out.length >= SYNC_INTERVAL_BYTES) flush();
    },
    close() {
      flush();
      file.close();
    },
  };
}

function blockWriter(
  file: ByteSink,
  { writeKey, writeValue }: Writers,
  codec: LoadedCodec,
  blockBytes: number,
): RecordWriter {
  const parts = [new ByteWriter(), new ByteWriter(), new ByteWriter(), new ByteWriter()] as const;
  const [keyLengths, keys, valueLengths, values] = parts;
  const out = new ByteWriter();
  let count = 0;
  function flush(): void {
    writeVint(out, count);
    for (const part of parts) {
      const compressed = codec.compress(part.written());
      writeVint(out, compressed.length);
      out.bytes(compressed);
      part.length = 0;
    }
    file.write(out.written());
    out.length = 0;
    count = 0;
  }
  return {
    write({ memory, keyStart, valueStart, end }) {
      const keyAt = keys.length;
      const valueAt = values.length;
      writeKey(memory, keyStart, valueStart, keys);
      writeValue(memory, valueStart, end, values);
      writeVint(keyLengths, keys.length - keyAt);
      writeVint(valueLengths, values.length - valueAt);
      count++;
      if (Math.max(keys.length + values.length, count) >= blockBytes) flush();
    },
    close() {
      if (count > 0) flush();
      file.close();
    },
  };
}
