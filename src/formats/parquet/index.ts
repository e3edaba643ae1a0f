// The Parquet formats. Their work is in read.ts and write.ts, which load hyparquet and so are loaded on use.
import type { InputFormat } from "../../model/input-format.js";
import type { OutputFormat } from "../../model/output-format.js";
import { checkOptions } from "../errors.js";
import { fileSplits } from "../file-splits.js";

/**
 * Each row as an object, keyed by its number in the file. With `columns`, only those are read.
 * `Row` is not checked at run time: an INT64 column comes as `bigint`, and a missing value as `null`.
 */
export function parquetInput<Row extends object = Record<string, unknown>>(
  options: { readonly columns?: readonly NoInfer<keyof Row & string>[] } = {},
): InputFormat<number, Row> {
  checkOptions("parquetInput", options, ["columns"]);
  const format: InputFormat<number, object> = {
    getSplits: (files, conf) => fileSplits(files, conf),
    async *read(split, context) {
      yield* (await import("./read.js")).readSplit(split, context, options.columns);
    },
  };
  return format as InputFormat<number, Row>;
}

/** A column for each field of the key, then of the value. `columns` gives them other names. */
export function parquetOutput(options: { readonly columns?: readonly string[] } = {}): OutputFormat {
  checkOptions("parquetOutput", options, ["columns"]);
  return {
    prepare: async (context) => (await import("./write.js")).prepareFiles(context, options.columns),
    readBack: async (context) => (await import("../read-back/parquet.js")).parquetReader(context, options.columns),
  };
}
