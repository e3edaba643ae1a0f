// Reads back what parquetOutput wrote.
import { asBuffer } from "../../base/bytes.js";
import type { ReadBackContext, ReadFile } from "../../model/output-format.js";
import { readSplit } from "../parquet/read.js";
import { recordColumns } from "../parquet/schema.js";
import { openOnClient, wholeFileSplit } from "../stored-bytes.js";
import { columnsOf, revive, type Storage } from "./columns.js";

const STORAGE: Storage = {
  tupleField: (group: Record<string, unknown>, index) => group[`_${index + 1}`],
  bytes: asBuffer,
  json: JSON.parse,
};

export function parquetReader(
  context: ReadBackContext<unknown, unknown>,
  chosenNames: readonly string[] | undefined,
): ReadFile {
  const { conf, keyType, valueType } = context;
  const names = recordColumns(keyType.shape, valueType.shape, chosenNames).map(({ elements }) => elements[0]!.name);
  const { shapes, assemble } = columnsOf(context, ({ kind }, depth) => {
    if (depth > 0) return "column";
    return kind === "null" ? "none" : "parts";
  });
  return async function* (file) {
    const reading = { conf, ...(await openOnClient(file, conf)) };
    for await (const { values } of readSplit(wholeFileSplit(file), reading, names)) {
      const rows = Array.from(values) as Record<string, unknown>[];
      yield rows.map((row) => assemble(shapes.map((shape, i) => revive(shape, row[names[i]!], STORAGE))));
    }
  };
}
