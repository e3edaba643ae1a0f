// CSV files as rows of strings, keyed by their byte offsets.
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import type { InputFormat, InputSplit } from "../../model/input-format.js";
import { checkOptions } from "../errors.js";
import { fileSplits } from "../file-splits.js";
import { fileContent, isPlain, type Opener, openOnClient, storedBytes } from "../stored-bytes.js";
import { recordBlocks, type Stretch } from "../text/blocks.js";
import { lineLayout, type TextLayout } from "../text/layout.js";
import { type CsvLayout, entryPoint } from "./entry-point.js";
import { CsvFraming } from "./framing.js";
import { type CsvInputOptions, type Header, readHeader } from "./header.js";
import { type CsvRow, RowParser } from "./rows.js";
import { checkSeparator } from "./separator.js";

/** What the client settles for a file with several splits. A file's only split reads the header for itself. */
interface Detail {
  readonly header: Header | undefined;
  /** An entry point at or before the split. */
  readonly known: number;
}

/** Each row is an object with the file's column names, or with `columns` alone. */
export function csvInput<const Column extends string = string>(
  options?: CsvInputOptions<Column>,
): InputFormat<number, Record<Column, string>>;
export function csvInput(options: CsvInputOptions = {}): InputFormat<number, CsvRow> {
  checkOptions("csvInput", options, ["columns", "separator", "header"]);
  checkSeparator(options.separator);
  checkColumns(options);
  return {
    async getSplits(files, conf) {
      return withDetails(await fileSplits(files, conf, isPlain), conf, options);
    },
    async *read(split, context) {
      const lines = linesOf(context.conf);
      const detail = split.detail as Detail | undefined;
      const header = detail ? detail.header : await readHeader(split, context, lines, options);
      if (!header) return;
      const layout = rowsOf(lines, header);
      const parser = new RowParser(layout, header, options.columns);
      const stretch = await stretchOf(split, context, layout, header, detail?.known ?? 0);
      for await (const block of recordBlocks(stretch, layout)) yield parser.parse(block, context);
    },
  };
}

function checkColumns({ columns, header }: CsvInputOptions): void {
  if (columns === undefined && header !== false) return;
  const names = Array.isArray(columns) ? columns.filter((name) => typeof name === "string" && name !== "") : [];
  if (names.length > 0 && new Set(names).size === columns!.length) return;
  const when = header === false ? " when `header` is false" : "";
  throw new HowdahError("INVALID_FORMAT", `csvInput needs \`columns\` to be an array of distinct names${when}.`);
}

function linesOf(conf: Configuration): TextLayout {
  return { ...lineLayout(conf, "Look there for a quote that is never closed"), maxLineLength: Infinity };
}

function rowsOf(lines: TextLayout, { separator }: Header): CsvLayout {
  return { ...lines, framing: new CsvFraming(lines.encoding, separator.charCodeAt(0)) };
}

async function withDetails(splits: InputSplit[], conf: Configuration, options: CsvInputOptions): Promise<InputSplit[]> {
  const lines = linesOf(conf);
  const detailed: InputSplit[] = [];
  let header: Header | undefined;
  let known = 0;
  for (const split of splits) {
    // The first file is always looked at, so that wrong `columns` stop the job before it starts.
    if (split.length === split.fileLength && split !== splits[0]) {
      detailed.push(split);
      continue;
    }
    const file = await openOnClient(split, conf);
    if (split.start === 0) {
      header = await readHeader(split, file, lines, options);
      known = header?.offset ?? 0;
    } else if (header && split.length < lines.maxRecordBytes / 8) {
      // Many small splits would each look back over the same bytes. Here one pass does for all.
      known = await entryPoint(split, file, rowsOf(lines, header), known);
    }
    detailed.push({ ...split, detail: { header, known } satisfies Detail });
  }
  return detailed;
}

async function stretchOf(
  split: InputSplit,
  file: Opener,
  layout: CsvLayout,
  header: Header,
  known: number,
): Promise<Stretch> {
  const { path } = split;
  // The header is skipped as the row that a split starts in always is.
  const headerOffset = header.text === undefined ? undefined : header.offset;
  if (!isPlain(split)) return { path, chunks: fileContent(split, file), offset: 0, start: headerOffset, end: Infinity };
  const end = Math.max(split.start + split.length, header.offset);
  if (split.start === 0) return { path, chunks: storedBytes(split, file), offset: 0, start: headerOffset, end };
  const offset = await entryPoint(split, file, layout, known);
  return { path, chunks: storedBytes(split, file, offset), offset, start: Math.max(split.start, offset), end };
}
