// Reads back what jsonLinesOutput wrote.
import type { ReadBackContext, ReadFile } from "../../model/output-format.js";
import type { Shape } from "../../model/types/data-type.js";
import { fromJsonText, type Pair } from "./columns.js";
import { linesOf } from "./lines.js";

export function jsonLinesReader(context: ReadBackContext<unknown, unknown>): ReadFile {
  const key = context.keyType.shape;
  const value = context.valueType.shape;
  const both: Shape = { kind: "struct", fields: Object.entries({ key, value }) };
  function parse(line: string): Pair {
    if (key.kind === "null") return [null, fromJsonText(value, line)];
    if (value.kind === "null") return [fromJsonText(key, line), null];
    return Object.values(fromJsonText(both, line) as object) as Pair;
  }
  return async function* (file) {
    for await (const lines of linesOf(file, context.conf)) yield lines.map(parse);
  };
}
