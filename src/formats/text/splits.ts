// The splits of text files, and the bytes that each is read from.
import { bzip2Blocks } from "../../compression/index.js";
import type { Configuration } from "../../conf/configuration.js";
import type { FileStatus } from "../../fs/file-system.js";
import type { InputSplit } from "../../model/input-format.js";
import { fileSplits } from "../file-splits.js";
import {
  fileContent,
  inBatches,
  isPlain,
  isSplittable,
  type Opener,
  openOnClient,
  readRange,
  storedBytes,
} from "../stored-bytes.js";
import { type Block, checkHead, HEAD_BYTES, recordBlocks, type Stretch } from "./blocks.js";
import { type TextLayout, textLayout } from "./layout.js";

export async function textSplits(
  files: readonly FileStatus[],
  conf: Configuration,
  layout = textLayout(conf),
): Promise<InputSplit[]> {
  // Inside bzip2 there is no telling which byte of a UTF-16 code unit comes first.
  const canEnter = layout.encoding.unit === 1 ? isSplittable : isPlain;
  const splits = await fileSplits(files, conf, (file) => layout.framing.splittable && canEnter(file));
  // Only a file's first split sees what is wrong with its head, and a later one could fail first, less helpfully.
  for (const split of splits) {
    if (split.start > 0 || split.length === split.fileLength || !isPlain(split)) continue;
    const file = await openOnClient(split, conf);
    checkHead(await readRange(split, file, 0, Math.min(HEAD_BYTES, split.fileLength)), split.path, layout);
  }
  return splits;
}

/** The records that `split` owns, a block at a time. */
export function textBlocks(split: InputSplit, file: Opener, layout: TextLayout): AsyncIterable<Block> {
  return recordBlocks(stretchOf(split, file, layout), layout);
}

function stretchOf(split: InputSplit, file: Opener, { encoding }: TextLayout): Stretch {
  const { path, start, length } = split;
  if (length === split.fileLength) {
    return { path, chunks: fileContent(split, file), offset: 0, start: undefined, end: Infinity };
  }
  if (!isPlain(split)) return bzip2Stretch(split, file);
  const offset = start - (start % encoding.unit);
  return { path, chunks: storedBytes(split, file, offset), offset, start: start || undefined, end: start + length };
}

/**
 * A split's boundaries lie before the first bzip2 blocks that start at or after its ends. How much text comes
 * before it is unknown, so its positions count on from its start in the compressed file.
 */
function bzip2Stretch(split: InputSplit, file: Opener): Stretch {
  const { path, start, length } = split;
  const stretch = { path, chunks: inBatches(content()), offset: start, start: start || undefined, end: Infinity };
  async function* content(): AsyncIterable<Buffer> {
    let at = start;
    for await (const { position, bytes } of bzip2Blocks(storedBytes(split, file, start), start, path)) {
      if (position >= start + length) stretch.end = Math.min(stretch.end, at);
      at += bytes.length;
      yield bytes;
    }
  }
  return stretch;
}
