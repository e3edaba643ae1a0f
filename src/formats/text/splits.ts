// The splits of text files, and the bytes that each is read from.
import { buffer } from "node:stream/consumers";
import type { Configuration } from "../../conf/configuration.js";
import type { FileStatus } from "../../fs/file-system.js";
import type { InputSplit } from "../../model/input-format.js";
import { fileSplits } from "../file-splits.js";
import { fileContent, isPlain, isSplittable, type Opener, openOnClient, storedBytes } from "../stored-bytes.js";
import { type Block, checkHead, HEAD_BYTES, recordBlocks, type Stretch } from "./blocks.js";
import { type TextLayout, textLayout } from "./layout.js";

export async function textSplits(
  files: readonly FileStatus[],
  conf: Configuration,
  layout = textLayout(conf),
): Promise<InputSplit[]> {
  const splits = await fileSplits(files, conf, (file) => layout.framing.splittable && isSplittable(file));
  // Only a file's first split sees what is wrong with its head, and a later one could fail first, less helpfully.
  for (const split of splits) {
    if (split.start > 0 || split.length === split.fileLength || !isPlain(split)) continue;
    const file = await openOnClient(split, conf);
    checkHead(await buffer(file.open(0, HEAD_BYTES)), split.path, layout);
  }
  return splits;
}

/** The records that `split` owns, a block at a time. */
export function textBlocks(split: InputSplit, file: Opener, layout: TextLayout): AsyncIterable<Block> {
  return recordBlocks(stretchOf(split, file, layout), layout);
}

function stretchOf(split: InputSplit, file: Opener, { encoding }: TextLayout): Stretch {
  const { path, start, length } = split;
  if (!isPlain(split)) return { path, chunks: fileContent(split, file), offset: 0, start: undefined, end: Infinity };
  const offset = start - (start % encoding.unit);
  return { path, chunks: storedBytes(split, file, offset), offset, start: start || undefined, end: start + length };
}
