// Records as CSV rows: the key's columns, then the value's.
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import { jsonText } from "../../base/json-text.js";
import type { OutputFormat } from "../../model/output-format.js";
import type { Shape } from "../../model/types/data-type.js";
import { checkOptions } from "../errors.js";
import { prepareLineWriters } from "../line-writer.js";
import { checkSeparator } from "./separator.js";

/** Spreadsheets also take the full-width signs, and some trim a cell first. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NUMBER = /^[+-]\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

/** Any separator that a reader might assume, so that no part of a cell can become a cell of its own. */
const NEEDS_QUOTES = /[",;\t|\r\n]|^[\s\ufeff]|\s$/;

export interface CsvOutputOptions {
  /** The names of the columns, or false for no header. By default a struct's member names, "key" and "value". */
  readonly header?: readonly string[] | boolean;
  /** By default a comma. */
  readonly separator?: string;
  /** By default, text that a spreadsheet would run as a formula gets a ' before it. */
  readonly escapeFormulas?: boolean;
}

interface Column {
  readonly name: string;
  cell(whole: unknown): unknown;
}

export function csvOutput(options: CsvOutputOptions = {}): OutputFormat {
  checkOptions("csvOutput", options, ["header", "separator", "escapeFormulas"]);
  checkSeparator(options.separator);
  const { header = true, separator = ",", escapeFormulas = true } = options;

  const isEscaped = (text: string): boolean => escapeFormulas && FORMULA.test(text) && !NUMBER.test(text);

  function field(cell: unknown): string {
    let text = cellText(cell);
    if (typeof cell !== "number" && isEscaped(text)) text = `'${text}`;
    return NEEDS_QUOTES.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  function row(cells: readonly unknown[]): string {
    const text = cells.map(field).join(separator);
    // Readers pass over a row of nothing but separators.
    return text.length < cells.length ? `""${text}` : text;
  }

  return {
    concatenable: () => header === false,
    async readBack(context) {
      const { csvReader } = await import("../read-back/csv.js");
      return csvReader(context, { separator, hasHeader: header !== false, isEscaped });
    },
    prepare(context) {
      const columns = [
        ...columnsOf(context.keyType.shape, "key", (pair) => (pair as unknown[])[0]),
        ...columnsOf(context.valueType.shape, "value", (pair) => (pair as unknown[])[1]),
      ];
      const firstLine = header === false ? undefined : row(headerNames(columns, header));
      const line = (...pair: unknown[]): string => row(columns.map((column) => column.cell(pair)));
      return prepareLineWriters(context, line, firstLine);
    },
  };
}

/** A tuple or struct gives a column for each of its parts, and t.null none. */
function columnsOf(shape: Shape, name: string, cell: Column["cell"]): Column[] {
  const part = (at: string | number) => (whole: unknown) => (cell(whole) as Record<string, unknown>)[at];
  switch (shape.kind) {
    case "null":
      return [];
    case "desc":
      return columnsOf(shape.of, name, cell);
    case "tuple":
      return shape.fields.flatMap((field, i) => columnsOf(field, `${name}${i + 1}`, part(i)));
    case "struct":
      return shape.fields.flatMap(([member, field]) => columnsOf(field, member, part(member)));
    default:
      return [{ name, cell }];
  }
}

function headerNames(columns: readonly Column[], header: readonly string[] | true): readonly string[] {
  const derived = columns.map((column) => column.name);
  const names = header === true ? derived : header;
  if (names.length === columns.length && new Set(names).size === names.length) return names;
  throw new HowdahError(
    "INVALID_FORMAT",
    `The job's output has the columns ${preview(derived)}. Give csvOutput a \`header\` with a distinct name for each.`,
  );
}

function cellText(cell: unknown): string {
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString("base64");
  return typeof cell === "object" ? jsonText(cell) : String(cell);
}
