// Input that is read a line at a time: as text, as keys and values, as bytes, or a few lines to a task.
import { HowdahError } from "../base/errors.js";
import { inputProperties } from "../conf/properties/input.js";
import type { InputFormat, InputSplit, ReadContext } from "../model/input-format.js";
import { wholeNumber } from "./errors.js";
import { copyOf, isPlain, type Opener, openOnClient, wholeFileSplit } from "./stored-bytes.js";
import { LineFraming } from "./text/framing.js";
import { type TextLayout, textLayout } from "./text/layout.js";
import { decodeLines, forEachRecord, type Lines } from "./text/lines.js";
import { textBlocks, textSplits } from "./text/splits.js";

/** Lines, keyed by their byte offsets. The input of a job that names none. */
export function textInput(): InputFormat<number, string> {
  return { getSplits: (files, conf) => textSplits(files, conf), read: readLines };
}

/** Lines cut in two at their first tab. A line without one is all key. */
export function keyValueTextInput(): InputFormat<string, string> {
  const { keyValueSeparator } = inputProperties;
  return {
    async getSplits(files, conf) {
      if (conf.read(keyValueSeparator) !== "") return textSplits(files, conf);
      throw new HowdahError("INVALID_DELIMITER", `${keyValueSeparator.name} is empty. Give it a value.`);
    },
    async *read(split, context) {
      const separator = context.conf.read(keyValueSeparator);
      for await (const { values: lines, offsets } of readLines(split, context)) {
        const keys: string[] = [];
        const values: string[] = [];
        for (const line of lines) {
          const at = line.indexOf(separator);
          keys.push(at < 0 ? line : line.slice(0, at));
          values.push(at < 0 ? "" : line.slice(at + separator.length));
        }
        yield { keys, values, offsets };
      }
    },
  };
}

/** Lines as they are stored, whatever their encoding, keyed by their byte offsets. */
export function byteLinesInput(): InputFormat<number, Buffer> {
  return {
    getSplits: (files, conf) => textSplits(files, conf, { ...textLayout(conf), raw: true }),
    async *read(split, context) {
      const layout = { ...textLayout(context.conf), raw: true };
      for await (const block of textBlocks(split, context, layout)) {
        const offsets: number[] = [];
        const values: Buffer[] = [];
        forEachRecord(block, layout, context, (start, end) => {
          offsets.push(start === 0 ? block.firstOffset : block.offset + start);
          values.push(copyOf(block.bytes, start, end));
        });
        yield { keys: offsets, values, offsets };
      }
    },
  };
}

/** Lines as `textInput` gives them, `lines` to each map task: for when one line stands for much work. */
export function nLineInput(lines?: number): InputFormat<number, string> {
  return {
    async getSplits(files, conf) {
      const count = wholeNumber(lines ?? conf.read(inputProperties.linesPerMap), 1, "nLineInput's number of lines");
      const layout = textLayout(conf);
      const splits: InputSplit[][] = [];
      for (const file of files) {
        splits.push(await splitEvery(count, wholeFileSplit(file), await openOnClient(file, conf), layout));
      }
      return splits.flat();
    },
    read: readLines,
  };
}

async function* readLines(split: InputSplit, context: ReadContext): AsyncIterable<Lines> {
  const layout = textLayout(context.conf);
  for await (const block of textBlocks(split, context, layout)) yield decodeLines(block, layout, context);
}

async function splitEvery(count: number, whole: InputSplit, file: Opener, layout: TextLayout): Promise<InputSplit[]> {
  const { framing, encoding } = layout;
  if (!isPlain(whole) || !framing.splittable) {
    const cure = isPlain(whole) ? `Choose another ${inputProperties.recordDelimiter.name}` : "Decompress it first";
    throw new HowdahError("NOT_SPLITTABLE", `nLineInput cannot start in the middle of ${whole.path}. ${cure}.`);
  }
  const starts: number[] = [];
  let seen = 0;
  let boundary = 0;
  for await (const { bytes, offset } of textBlocks(whole, file, layout)) {
    for (let start = 0; start < bytes.length; seen++) {
      if (seen % count === 0) starts.push(boundary);
      const end = framing.findTerminator(bytes, start, start);
      start = framing.skipTerminator(bytes, end);
      // A boundary falls after the first terminator from there on. Hadoop puts it on the LF of a CRLF.
      boundary = offset + (framing instanceof LineFraming ? start - encoding.unit : end);
    }
  }
  // Only a file's first split may start at 0, so an empty first line shares its task with the next lines.
  const distinct = [...new Set(starts)];
  return distinct.map((start, i) => ({ ...whole, start, length: (distinct[i + 1] ?? whole.length - 1) - start }));
}
