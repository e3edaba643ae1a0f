// Settles a CSV file's separator and header from its first rows.
import { ByteWriter } from "../../base/byte-writer.js";
import { KB, plural, preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import { warn } from "../../base/log.js";
import type { InputSplit } from "../../model/input-format.js";
import type { Opener } from "../stored-bytes.js";
import type { Block } from "../text/blocks.js";
import type { TextLayout } from "../text/layout.js";
import { invalidBytes } from "../text/lines.js";
import { textBlocks } from "../text/splits.js";
import { BAD_QUOTES, type Dialect, isEmptyRow, splitFields } from "./fields.js";
import { CsvFraming } from "./framing.js";

const SEPARATORS = [",", ";", "\t", "|"];
const SAMPLE_BYTES = 32 * KB;
const SAMPLE_ROWS = 30;

export interface CsvInputOptions<Column extends string = string> {
  /** The columns to read. Each file's header must have them, in any order and among any others. */
  readonly columns?: readonly Column[];
  /** By default a comma, semicolon, tab or "|", as each file's first rows show. */
  readonly separator?: string;
  /** False for files without a header. `columns` then names all their columns, in order. */
  readonly header?: boolean;
}

export interface Header extends Dialect {
  readonly names: readonly string[];
  /** The header row as the file has it; undefined if there is none. */
  readonly text?: string;
  /** Where the header row starts, or else the data. */
  readonly offset: number;
}

interface Row {
  readonly text: string;
  readonly bytes: Buffer;
  readonly offset: number;
  /** Trimmed; none if the row's quotes are malformed. */
  readonly cells: readonly string[];
}

/** The sample as it reads with one separator. */
interface Reading {
  readonly separator: string;
  /** The rows from the header on. */
  readonly rows: readonly Row[];
  readonly titleRows: number;
  readonly width: number;
  /** The share of `rows` that have `width` fields. */
  readonly fit: number;
}

/** Undefined for a file with no rows. */
export async function readHeader(
  { path, fileLength }: InputSplit,
  file: Opener,
  layout: TextLayout,
  options: CsvInputOptions,
): Promise<Header | undefined> {
  const sample = await readSample(textBlocks({ path, start: 0, length: fileLength, fileLength }, file, layout));
  const readings = (options.separator ? [options.separator] : SEPARATORS)
    .filter((separator, i) => i === 0 || sample.bytes.includes(separator))
    .map((separator) => readWith(separator, sampleRows(sample, layout, separator), options));
  if (readings.some((reading) => reading.rows.length === 0)) return undefined;
  const reading = choose(readings, options, path);
  const { separator, rows } = reading;
  if (options.header === false) return { separator, spaced: false, names: options.columns!, offset: sample.offset };
  const { text, bytes, offset, cells } = rows[0]!;
  if (layout.encoding.decode(bytes, 0, bytes.length) === undefined) {
    throw badHeader(path, text, invalidBytes(bytes, offset, layout.encoding).reason);
  }
  checkNames(rows[0]!, options, path);
  if (!options.columns) warnOfDoubts(reading, path);
  const [, ...later] = text.split(separator);
  const spaced = later.length > 0 && later.every((part) => part.startsWith(" "));
  return { separator, spaced, names: cells, text, offset };
}

function warnOfDoubts({ rows: [header, first], titleRows }: Reading, path: string): void {
  const choice = `Took ${preview(header!.text)} for the header of ${path}`;
  const cure = "Give csvInput its `columns` to be sure.";
  if (titleRows > 0) warn(`${choice}, and ${plural(titleRows, "row")} above it for a title. ${cure}`);
  if (header!.cells.some((name, i) => i > 0 && name === "" && first?.cells[i])) {
    warn(`${choice}, though it leaves columns unnamed. ${cure}`);
  }
}

async function readSample(blocks: AsyncIterable<Block>): Promise<Block> {
  const sample = new ByteWriter();
  let offset: number | undefined;
  for await (const block of blocks) {
    offset ??= block.offset;
    sample.bytes(block.bytes);
    if (sample.length >= SAMPLE_BYTES) break;
  }
  return { bytes: sample.written(), offset: offset ?? 0, firstOffset: 0 };
}

function sampleRows(sample: Block, { encoding }: TextLayout, separator: string): Row[] {
  const framing = new CsvFraming(encoding, separator.charCodeAt(0));
  const rows: Row[] = [];
  for (let start = 0; start < sample.bytes.length && rows.length < SAMPLE_ROWS; ) {
    const end = framing.findTerminator(sample.bytes, start, start);
    const bytes = sample.bytes.subarray(start, end);
    const text = encoding.decode(bytes, 0, bytes.length) ?? encoding.show(bytes);
    const fields: string[] = [];
    const count = splitFields(text, { separator, spaced: true }, fields, []);
    const cells = count === BAD_QUOTES ? [] : fields.map((field) => field.trim());
    if (!isEmptyRow(text, separator)) rows.push({ text, bytes, offset: sample.offset + start, cells });
    start = framing.skipTerminator(sample.bytes, end);
  }
  return rows;
}

function readWith(separator: string, all: readonly Row[], options: CsvInputOptions): Reading {
  const from = (titleRows: number): Reading => {
    const rows = all.slice(titleRows);
    const width = (options.header === false ? options.columns : rows[0]?.cells)?.length ?? 0;
    const fit = rows.filter((row) => row.cells.length === width).length / rows.length;
    return { separator, rows, titleRows, width, fit };
  };
  if (options.header === false) return from(0);
  const first = all.findIndex((row) => (options.columns ? lacking(row, options).length === 0 : !mayBeTitle(row)));
  const below = from(Math.max(first, 0));
  // One column in which a few rows hold the separator is not a table under a title.
  return options.columns || (below.fit > 0.5 && below.rows.length > 1) ? below : from(0);
}

/** Text in the first cell alone. */
function mayBeTitle({ cells }: Row): boolean {
  return cells.length > 0 && cells.every((cell, i) => i === 0 || cell === "");
}

function lacking(row: Row, { columns = [], header }: CsvInputOptions): string[] {
  return header === false ? [] : columns.filter((column) => !row.cells.includes(column));
}

function choose(readings: Reading[], options: CsvInputOptions, path: string): Reading {
  const merits = ({ rows, width, fit, titleRows }: Reading): number[] => [
    -lacking(rows[0]!, options).length,
    Math.min(width, 2),
    Number(fit > 0.5),
    -titleRows,
    fit,
  ];
  const order = (a: Reading, b: Reading): number => {
    const ofA = merits(a);
    return merits(b).reduce((found, merit, i) => found || merit - ofA[i]!, 0);
  };
  const [best, next] = readings.sort(order) as [Reading, Reading?];
  if (!next || best.width < 2 || order(best, next) !== 0 || lacking(best.rows[0]!, options).length > 0) return best;
  const choices = `${preview(best.separator)} or ${preview(next.separator)}`;
  throw new HowdahError(
    "AMBIGUOUS_CSV",
    `The separator of ${path} could be ${choices}. Give csvInput a \`separator\`.`,
  );
}

function checkNames(row: Row, options: CsvInputOptions, path: string): void {
  const { text, cells } = row;
  if (cells.length === 0) throw badHeader(path, text, "Its quotes are malformed. Correct them.");
  const missing = lacking(row, options);
  if (missing.length > 0) {
    const cure = "Correct `columns`, or give `header: false` if the file has no header.";
    throw badHeader(path, text, `It lacks ${missing.map((name) => preview(name)).join(", ")}. ${cure}`);
  }
  const seen = new Set<string>();
  for (const name of cells) {
    if (seen.has(name)) throw badHeader(path, text, `It has ${preview(name)} twice. Rename one of them.`);
    if (options.columns?.includes(name) ?? name !== "") seen.add(name);
  }
}

function badHeader(path: string, text: string, problem: string): HowdahError {
  return new HowdahError("INVALID_HEADER", `The header of ${path} is ${preview(text)}. ${problem}`);
}
