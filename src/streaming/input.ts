// Streaming's input: the lines that the mapper command is to read, under each of the input formats that it knows.
import { ByteWriter } from "../base/byte-writer.js";
import type { Configuration } from "../conf/configuration.js";
import { inputProperties } from "../conf/properties/input.js";
import { streamingProperties as properties } from "../conf/properties/streaming.js";
import { textLayout } from "../formats/text/layout.js";
import { forEachRecord } from "../formats/text/lines.js";
import { textBlocks } from "../formats/text/splits.js";
import { byteLinesInput, nLineInput } from "../formats/text-input.js";
import type { InputFormat, InputSplit } from "../model/input-format.js";
import { readClass } from "./java-classes.js";
import { find, Span } from "./span.js";

const FORMATS = ["TextInputFormat", "KeyValueTextInputFormat", "NLineInputFormat"] as const;

/** Gives the command's line for one of a file's. It may put that in `out`. */
type Rewrite = (line: Span, offset: number, out: ByteWriter) => Span;

/** Each line is keyed by its split, which the command's environment describes. */
export const commandInput: InputFormat<InputSplit, Span> = {
  getSplits(files, conf) {
    const isNLine = readClass(conf, properties.inputFormat, FORMATS) === "NLineInputFormat";
    return (isNLine ? nLineInput() : byteLinesInput()).getSplits(files, conf);
  },

  async *read(split, context) {
    const layout = { ...textLayout(context.conf), raw: true };
    const rewrite = rewriterFor(context.conf);
    const copy = new ByteWriter();
    const rewritten = new ByteWriter();
    for await (const block of textBlocks(split, context, layout)) {
      copy.length = rewritten.length = 0;
      copy.bytes(block.bytes);
      const values: Span[] = [];
      const offsets: number[] = [];
      forEachRecord(block, layout, context, (start, end) => {
        const offset = start === 0 ? block.firstOffset : block.offset + start;
        offsets.push(offset);
        values.push(rewrite(new Span(copy.memory, start, end), offset, rewritten));
      });
      yield { keys: values.map(() => split), values, offsets };
    }
  },
};

function rewriterFor(conf: Configuration): Rewrite {
  const format = readClass(conf, properties.inputFormat, FORMATS);
  const ignoreKey = conf.read(properties.ignoreKey) ?? format === "TextInputFormat";
  const separator = conf.read(properties.mapInputSeparator);
  const keyEnd = Buffer.from(conf.read(inputProperties.keyValueSeparator));
  const isPair = format === "KeyValueTextInputFormat";
  return (line, offset, out) => {
    const { memory, start, end } = line;
    const at = isPair ? find(keyEnd, memory.bytes, start, end) : start;
    const valueStart = isPair ? Math.min(at + keyEnd.length, end) : start;
    if (ignoreKey) return line.over(memory, valueStart, end);
    const from = out.length;
    if (isPair) out.copy(memory, start, at);
    else out.text(String(offset));
    out.bytes(separator);
    out.copy(memory, valueStart, end);
    return line.over(out.memory, from, out.length);
  };
}
