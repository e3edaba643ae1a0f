// Finds where a split may start reading a CSV file: a position before it that is surely outside quotes.
import { KB, MB } from "../../base/display.js";
import type { InputSplit } from "../../model/input-format.js";
import { type Opener, readRange } from "../stored-bytes.js";
import type { TextLayout } from "../text/layout.js";
import { type CsvFraming, QuoteScan } from "./framing.js";

const FIRST_WINDOW_BYTES = 4 * KB;
const MAX_WINDOW_BYTES = 4 * MB;

export interface CsvLayout extends TextLayout {
  readonly framing: CsvFraming;
}

/**
 * A position from `known` (an earlier entry point) to the split's start, from which rows can be framed.
 * In a file without quotes this looks back as far as the record limit, since no quoted field can be longer.
 */
export async function entryPoint(split: InputSplit, file: Opener, layout: CsvLayout, known: number): Promise<number> {
  const { framing, encoding, maxRecordBytes } = layout;
  const scan = new QuoteScan();
  let entry: number | undefined;
  let end = split.start - (split.start % encoding.unit);
  for (let size = FIRST_WINDOW_BYTES; end > known && !scan.settled; ) {
    const start = Math.max(end - size, known);
    let bytes = await readRange(split, file, start, end);
    if (entry === undefined) {
      // The split may start amid a run of quotes, so step back to a character that is not one.
      const length = framing.runStart(bytes, bytes.length) - encoding.unit;
      if (length >= 0) entry = start + length;
      bytes = bytes.subarray(0, Math.max(length, 0));
    }
    const unjudged = framing.scanBack(bytes, start, start === known, scan);
    if (size < MAX_WINDOW_BYTES || start + unjudged === end) size *= 2;
    end = start + unjudged;
    if ((scan.latestToggle ?? split.start) - start > maxRecordBytes + encoding.unit) break;
  }
  return (scan.inside ? scan.firstToggle : entry) ?? known;
}
