// Cuts the text of one CSV row into its fields.
import { QUOTE } from "./framing.js";

/** What `splitFields` returns for a quote that is never closed, or is followed by more of the field. */
export const BAD_QUOTES = -1;

/** Puts the row's fields in `fields` and returns their number. Where `unwanted` is true, a field is not cut out. */
export function splitFields(row: string, separator: string, fields: string[], unwanted: readonly boolean[]): number {
  const { length } = row;
  for (let count = 0, start = 0; ; count++) {
    const wanted = count >= unwanted.length || !unwanted[count];
    let end: number;
    if (start < length && row.charCodeAt(start) === QUOTE) {
      const first = row.indexOf('"', start + 1);
      let close = first;
      while (close >= 0 && close + 1 < length && row.charCodeAt(close + 1) === QUOTE) {
        close = row.indexOf('"', close + 2);
      }
      end = close + 1;
      if (close < 0 || (end < length && row[end] !== separator)) return BAD_QUOTES;
      if (wanted) {
        const text = row.slice(start + 1, close);
        fields[count] = close === first ? text : text.replaceAll('""', '"');
      }
    } else {
      end = row.indexOf(separator, start);
      if (end < 0) end = length;
      if (wanted) fields[count] = row.slice(start, end);
    }
    if (end === length) return count + 1;
    start = end + 1;
  }
}

/** A blank line, or the separators alone that a spreadsheet saves for an empty row. */
export function isEmptyRow(row: string, separator: string): boolean {
  for (let i = 0; i < row.length; i++) if (row[i] !== separator && row[i] !== " ") return false;
  return true;
}
