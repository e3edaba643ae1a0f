// Input for jobs that read no files, such as simulations and data generators.
import type { Configuration } from "../conf/configuration.js";
import type { InputFormat, InputSplit } from "../model/input-format.js";
import { checkOptions, wholeNumber } from "./errors.js";

const BATCH_RECORDS = 1024;

export interface GeneratedOptions {
  readonly records: number;
  /** The map tasks that share the records. By default 16. */
  readonly maps?: number;
}

/** The keys 0 to `records` - 1, with null values. A function can take the numbers from the job's properties. */
export function generatedInput(
  options: GeneratedOptions | ((conf: Configuration) => GeneratedOptions),
): InputFormat<number, null> {
  return {
    generated: true,
    getSplits: async (_files, conf) => ranges(typeof options === "function" ? options(conf) : options),
    async *read({ start, length }) {
      for (let done = 0; done < length; done += BATCH_RECORDS) {
        const keys: number[] = [];
        for (let i = done; i < length && keys.length < BATCH_RECORDS; i++) keys.push(start + i);
        yield { keys, values: keys.map(() => null), offsets: keys };
      }
    },
  };
}

function ranges(options: GeneratedOptions): InputSplit[] {
  checkOptions("generatedInput", options, ["records", "maps"]);
  const records = wholeNumber(options.records, 0, "generatedInput's number of records");
  const maps = Math.min(wholeNumber(options.maps ?? 16, 1, "generatedInput's number of maps"), records);
  const startOf = (map: number): number => map * Math.floor(records / maps) + Math.min(map, records % maps);
  return Array.from({ length: maps }, (_, map) => ({
    path: "generated",
    start: startOf(map),
    length: startOf(map + 1) - startOf(map),
    fileLength: records,
  }));
}
