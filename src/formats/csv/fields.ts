// Cuts the text of one CSV row into its fields.
import { QUOTE } from "./framing.js";

const SPACE = 0x20;

/** What `splitFields` returns for a quote that is never closed, or is followed by more of the field. */
export const BAD_QUOTES = -1;

export interface Dialect {
  readonly separator: string;
  /** True if a space after the separator belongs to it, as in "a, b". */
  readonly spaced: boolean;
}

/** Puts the row's fields in `fields` and returns their number. Where `unwanted` is true, a field is not cut out. */
export function splitFields(row: string, dialect: Dialect, fields: string[], unwanted: readonly boolean[]): number {
  const { separator, spaced } = dialect;
  const { length } = row;
  for (let count = 0, start = 0; ; count++) {
    const wanted = count >= unwanted.length || !unwanted[count];
    const afterSpace = spaced && count > 0 && row.charCodeAt(start) === SPACE;
    if (afterSpace) start++;
    let end: number;
    if (start < length && row.charCodeAt(start) === QUOTE) {
      end = closingQuote(row, start) + 1;
      if (end === 0 || (end < length && row[end] !== separator)) return BAD_QUOTES;
      // The framing takes a quote after a space for text, and so would take this closing quote for an opening one.
      if (
        afterSpace &&
        row
          .slice(start, end)
          .replace(/(?<!")"+$/, "")
          .endsWith(separator)
      )
        return BAD_QUOTES;
      if (wanted) fields[count] = unescapeQuotes(row.slice(start + 1, end - 1));
    } else {
      end = row.indexOf(separator, start);
      if (end < 0) end = length;
      if (wanted) fields[count] = row.slice(start, end);
    }
    if (end === length) return count + 1;
    start = end + 1;
  }
}

/** -1 if there is none. */
function closingQuote(row: string, opening: number): number {
  let at = row.indexOf('"', opening + 1);
  while (at >= 0 && at + 1 < row.length && row.charCodeAt(at + 1) === QUOTE) at = row.indexOf('"', at + 2);
  return at;
}

function unescapeQuotes(text: string): string {
  return text.includes('"') ? text.replaceAll('""', '"') : text;
}

/** A blank line, or the separators alone that a spreadsheet saves for an empty row. */
export function isEmptyRow(row: string, separator: string): boolean {
  for (let i = 0; i < row.length; i++) if (row[i] !== separator && row[i] !== " ") return false;
  return true;
}
