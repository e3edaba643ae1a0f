// Reads back what csvOutput wrote.
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import type { ReadBackContext, ReadFile } from "../../model/output-format.js";
import { splitFields } from "../csv/fields.js";
import { columnsOf, fromCell, type Pair } from "./columns.js";
import { ambiguous, linesOf } from "./lines.js";

interface CsvDialect {
  readonly separator: string;
  readonly hasHeader: boolean;
  /** Whether the writer would put a ' before this text. */
  isEscaped(text: string): boolean;
}

export function csvReader(context: ReadBackContext<unknown, unknown>, csv: CsvDialect): ReadFile {
  const { shapes, assemble } = columnsOf(context, ({ kind }) => {
    if (kind === "json") throw ambiguous("CSV does not tell a t.json string from any other JSON");
    return kind === "null" ? "none" : "parts";
  });
  const dialect = { separator: csv.separator, spaced: false };
  function parse(row: string, path: string): Pair {
    const cells: string[] = [];
    if (splitFields(row, dialect, cells, []) !== Math.max(shapes.length, 1)) {
      throw new HowdahError("DAMAGED_FILE", `${path} has a row that the job did not write: ${preview(row)}.`);
    }
    const marked = cells.find((cell) => cell.startsWith("'") && csv.isEscaped(cell.slice(1)));
    if (marked === undefined) return assemble(shapes.map((shape, i) => fromCell(shape, cells[i]!)));
    throw ambiguous(`the ' of ${preview(marked)} may guard a formula`, ", or csvOutput `escapeFormulas: false`");
  }
  return async function* (file) {
    let skip = csv.hasHeader ? 1 : 0;
    for await (const rows of rowsOf(linesOf(file, context.conf))) {
      yield rows.slice(skip).map((row) => parse(row, file.path));
      if (rows.length > 0) skip = 0;
    }
  };
}

/** A row goes on for as long as it has an odd number of quotes. */
async function* rowsOf(batches: AsyncIterable<string[]>): AsyncIterable<string[]> {
  let row: string[] = [];
  let quotes = 0;
  for await (const lines of batches) {
    const rows: string[] = [];
    for (const line of lines) {
      row.push(line);
      quotes += line.split('"').length - 1;
      if (quotes % 2 > 0) continue;
      rows.push(row.join("\n"));
      row = [];
    }
    yield rows;
  }
}
