// What a data set is, and the file writer that the generators beside this file share.
import { closeSync, openSync, writeFileSync } from "node:fs";
import { KB, MB } from "../../src/base/display.js";
import { cachedFolder } from "../cache.js";

export const GB = 1024 * MB;

export interface Dataset {
  /** Names the cached folder, so a generator whose bytes change needs a new name. */
  name: string;
  /** Fills `folder`, with the same bytes for the same scale. */
  generate(folder: string, scale: number): void;
}

/** The folder that holds the data set at this scale. */
export function datasetFolder(dataset: Dataset, scale: number): Promise<string> {
  const name = `${dataset.name}-x${scale}`;
  return cachedFolder(`data/${name}`, (folder) => {
    console.error(`Generating ${name}`);
    dataset.generate(folder, scale);
  });
}

/** Puts one line, with its newline and of at most 64 KB, into `buffer` at `start`. Returns where it ends. */
export type LineSource = (buffer: Buffer, start: number) => number;

const MAX_LINE = 64 * KB;
const chunk = Buffer.alloc(MB + MAX_LINE);

/** Writes whole lines until the file holds at least `bytes`. */
export function writeLines(path: string, bytes: number, nextLine: LineSource): void {
  const file = openSync(path, "w");
  try {
    for (let left = bytes; left > 0; ) {
      const wanted = Math.min(left, MB);
      let end = 0;
      while (end < wanted) end = nextLine(chunk, end);
      writeFileSync(file, chunk.subarray(0, end));
      left -= end;
    }
  } finally {
    closeSync(file);
  }
}

/** Lines made as strings, which is slower than placing bytes and easier to read. They are numbered from 0. */
export function stringLines(line: (index: number) => string): LineSource {
  let index = 0;
  return (buffer, start) => start + buffer.write(`${line(index++)}\n`, start);
}
