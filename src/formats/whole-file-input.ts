// One record for each file: its path and its content.
import { inputProperties } from "../conf/properties/input.js";
import type { InputFormat, InputSplit, ReadContext } from "../model/input-format.js";
import { checkOptions, recordTooLarge } from "./errors.js";
import { fileSplits } from "./file-splits.js";
import { fileContent } from "./stored-bytes.js";
import { checkHead } from "./text/blocks.js";
import { textLayout } from "./text/layout.js";
import { invalidBytes } from "./text/lines.js";

/** The content comes as bytes, or with `text` as a string in the job's input encoding. */
export function wholeFileInput(options?: { readonly text?: false }): InputFormat<string, Buffer>;
export function wholeFileInput(options: { readonly text: true }): InputFormat<string, string>;
export function wholeFileInput(options: { readonly text?: boolean } = {}): InputFormat<string, Buffer | string> {
  checkOptions("wholeFileInput", options, ["text"]);
  return {
    getSplits: (files, conf) => fileSplits(files, conf, () => false),
    async *read(split, context) {
      const bytes = await readAll(split, context);
      const value = options.text ? decode(bytes, split.path, context) : bytes;
      if (value !== undefined) yield { keys: [split.path], values: [value], offsets: [0] };
    },
  };
}

async function readAll(split: InputSplit, context: ReadContext): Promise<Buffer> {
  const limit = context.conf.read(inputProperties.maxRecordBytes);
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of fileContent(split, context)) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) throw recordTooLarge(split.path, 0, limit, "Read the file with a format that cuts it up");
  }
  return Buffer.concat(chunks);
}

function decode(bytes: Buffer, path: string, context: ReadContext): string | undefined {
  const layout = textLayout(context.conf);
  const text = layout.encoding.decode(bytes, checkHead(bytes, path, layout), bytes.length);
  if (text === undefined) context.reject(invalidBytes(bytes, 0, layout.encoding));
  return text;
}
