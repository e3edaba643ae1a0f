// Turns blocks of a CSV file into row objects.
import { plural } from "../../base/display.js";
import type { BadRecord, ReadContext, RecordBatch } from "../../model/input-format.js";
import { memberName } from "../member-name.js";
import type { Block } from "../text/blocks.js";
import { LineFraming } from "../text/framing.js";
import type { TextLayout } from "../text/layout.js";
import { decodeLines, type Lines } from "../text/lines.js";
import { BAD_QUOTES, isEmptyRow, splitFields } from "./fields.js";
import type { Header } from "./header.js";

export type CsvRow = Record<string, string>;

type MakeRow = (fields: readonly string[]) => CsvRow;

export class RowParser {
  private readonly byLines: TextLayout;
  private readonly unwanted: boolean[];
  private readonly fields: string[] = [];
  private readonly makeRow: MakeRow;

  constructor(
    private readonly layout: TextLayout,
    private readonly header: Header,
    columns: readonly string[] | undefined,
  ) {
    this.byLines = { ...layout, framing: new LineFraming(layout.encoding) };
    this.unwanted = header.names.map((name) => columns?.includes(name) === false);
    this.makeRow = rowMaker(header.names, this.unwanted);
  }

  parse(block: Block, context: ReadContext): RecordBatch<number, CsvRow> {
    const { header, fields, unwanted } = this;
    const lines = this.decode(block, context);
    const offsets: number[] = [];
    const values: CsvRow[] = [];
    for (let i = 0; i < lines.values.length; i++) {
      const offset = lines.offsets[i]!;
      let text = lines.values[i]!;
      if (isEmptyRow(text, header.separator)) continue;
      let count = splitFields(text, header, fields, unwanted);
      if (count === BAD_QUOTES) {
        // The row may run on over more lines.
        const start = Math.max(offset - block.offset, 0);
        const end = this.layout.framing.findTerminator(block.bytes, start, start);
        while (i + 1 < lines.offsets.length && lines.offsets[i + 1]! <= block.offset + end) i++;
        text = this.layout.encoding.decode(block.bytes, start, end)!;
        count = splitFields(text, header, fields, unwanted);
      }
      if (count === header.names.length && !this.repeatsHeader(text)) {
        offsets.push(offset);
        values.push(this.makeRow(fields));
      } else {
        context.reject({ offset, record: text, reason: this.reason(count) });
      }
    }
    return { keys: offsets, values, offsets };
  }

  /** Lines, which are found fast and are mostly rows. But invalid bytes must take their whole row with them. */
  private decode(block: Block, context: ReadContext): Lines {
    const invalid: BadRecord[] = [];
    const lines = decodeLines(block, this.byLines, { reject: (bad) => invalid.push(bad) });
    return invalid.length === 0 ? lines : decodeLines(block, this.layout, context);
  }

  /** As it is in files that were joined end to end, perhaps with its byte order mark. */
  private repeatsHeader(text: string): boolean {
    const { header } = this;
    return header.names.length > 1 && (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text) === header.text;
  }

  private reason(count: number): string {
    const { length } = this.header.names;
    if (count === BAD_QUOTES) return 'A quoted field is not closed where it ends. Inside quotes, write " as "".';
    if (count === length) return "The row repeats the header. Give the job the separate files, or remove the row.";
    return (
      `The row has ${plural(count, "field")} and the header has ${length}. Quote fields that hold the separator; ` +
      "if the header or separator was misjudged, give csvInput its `columns` or `separator`."
    );
  }
}

let latest: { readonly source: string; readonly makeRow: MakeRow } | undefined;

/**
 * Compiles an object literal, which is several times faster than storing by name.
 * A column without a name is "_c" and its index, as in Spark, and is left out where it is empty.
 */
function rowMaker(names: readonly string[], unwanted: readonly boolean[]): MakeRow {
  const members: string[] = [];
  const unnamed: string[] = [];
  names.forEach((name, i) => {
    if (unwanted[i]) return;
    if (name === "") unnamed.push(`if (fields[${i}] !== "") row._c${i} ??= fields[${i}];`);
    else members.push(`${memberName(name)}: fields[${i}]`);
  });
  const source = `const row = { ${members.join(", ")} }; ${unnamed.join(" ")} return row;`;
  if (latest?.source !== source) latest = { source, makeRow: new Function("fields", source) as MakeRow };
  return latest.makeRow;
}
