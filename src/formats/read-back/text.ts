// Reads back what textOutput wrote. It escapes nothing, so some files could stand for other records: those are refused.
import { plural, preview } from "../../base/display.js";
import { outputProperties } from "../../conf/properties/output.js";
import type { ReadBackContext, ReadFile } from "../../model/output-format.js";
import type { Shape } from "../../model/types/data-type.js";
import { columnsOf, fromCell, isPrintedAsJson, type Pair } from "./columns.js";
import { ambiguous, linesOf } from "./lines.js";

export async function textReader(context: ReadBackContext<unknown, unknown>): Promise<ReadFile> {
  const separator = context.conf.read(outputProperties.separator);
  const { shapes, assemble } = columnsOf(context, ({ kind }, depth) => {
    if (kind === "tuple" && depth > 0 && separator !== "\t") throw ambiguous("a tuple in a tuple has tabs");
    return kind === "tuple" ? "parts" : kind === "null" && depth === 0 ? "none" : "column";
  });
  if (shapes.some(({ kind }) => kind === "text")) await checkLineCount(context);
  const split = splitter(shapes, separator);
  function parse(line: string): Pair {
    const cells = split(line);
    if (cells) return assemble(cells.map((cell, i) => fromPrinted(shapes[i]!, cell)));
    throw ambiguous(`there is no telling where the fields of the line ${preview(line)} end`);
  }
  return async function* (file) {
    for await (const lines of linesOf(file, context.conf)) yield lines.map(parse);
  };
}

/** A line break in a text would pass for the end of its record. Only the number of records can show that. */
async function checkLineCount({ files, records, conf }: ReadBackContext<unknown, unknown>): Promise<void> {
  if (records === undefined) {
    throw ambiguous("its text may hold line breaks", `, or set ${outputProperties.countPerOutput.name}=true`);
  }
  let count = 0;
  for (const file of files) for await (const lines of linesOf(file, conf)) count += lines.length;
  if (count !== records) throw ambiguous(`it has ${plural(count, "line")} for ${plural(records, "record")}`);
}

/** Gives undefined for a line that could be split in no way, or in several. */
function splitter(shapes: readonly Shape[], separator: string): (line: string) => string[] | undefined {
  if (shapes.length === 1) return (line) => [line];
  const mayHoldSeparator = (shape: Shape): boolean => {
    if (shape.kind === "text") return true;
    return (isPrintedAsJson(shape) || shape.kind === "bytes" ? /^$|[^\t]/ : /^$|[\w.()-]/).test(separator);
  };
  const loose = shapes.flatMap((shape, i) => (mayHoldSeparator(shape) ? i : []));
  return (line) => {
    // Where the separator stands, even overlapping itself.
    let places: number[] = [];
    for (let at = line.indexOf(separator); at >= 0 && at < line.length; at = line.indexOf(separator, at + 1)) {
      places.push(at);
    }
    const surplus = places.length - (shapes.length - 1);
    if (surplus < 0 || (surplus > 0 && loose.length !== 1)) return undefined;
    if (surplus > 0) places = places.toSpliced(loose[0]!, surplus);
    return shapes.map((_, i) => line.slice(i === 0 ? 0 : places[i - 1]! + separator.length, places[i]));
  };
}

function fromPrinted(shape: Shape, cell: string): unknown {
  if (shape.kind === "bytes") return Buffer.from(cell.replaceAll(" ", ""), "hex");
  return fromCell(shape, cell);
}
