// Cuts files into byte ranges as Hadoop's FileInputFormat does. Which records a range owns is up to each format.
import type { Configuration } from "../conf/configuration.js";
import { inputProperties } from "../conf/properties/input.js";
import type { BlockLocation, FileStatus } from "../fs/file-system.js";
import { fileSystemFor } from "../fs/index.js";
import { isLocal } from "../fs/path.js";
import type { InputSplit } from "../model/input-format.js";

/** A file's last split may be this much larger than the rest. */
const SLOP = 1.1;

/** The splits of `files`, in order. An empty file has one empty split. */
export async function fileSplits(
  files: readonly FileStatus[],
  conf: Configuration,
  isSplittable: (file: FileStatus) => boolean = () => true,
): Promise<InputSplit[]> {
  const splitSize = splitSizer(conf);
  const splits: InputSplit[][] = [];
  for (const file of files) {
    const blocks = isLocal(file.path) ? [] : await (await fileSystemFor(file.path, conf)).blockLocations(file);
    splits.push(cutFile(file, isSplittable(file) ? splitSize(file) : Infinity, blocks));
  }
  return splits.flat();
}

export function splitSizer(conf: Configuration): (file: FileStatus) => number {
  const min = conf.read(inputProperties.minSplitBytes);
  const max = conf.read(inputProperties.maxSplitBytes) ?? Infinity;
  return (file) => Math.max(1, min, Math.min(max, file.blockSize));
}

export function cutFile(file: FileStatus, size: number, blocks: readonly BlockLocation[]): InputSplit[] {
  const splits: InputSplit[] = [];
  let start = 0;
  let block = 0;
  do {
    const rest = file.length - start;
    const length = rest / size > SLOP ? size : rest;
    while (block + 1 < blocks.length && blocks[block + 1]!.offset <= start) block++;
    splits.push({ path: file.path, start, length, fileLength: file.length, hosts: blocks[block]?.hosts ?? [] });
    start += length;
  } while (start < file.length);
  return splits;
}
