// An output format that keeps records in memory. Only the task knows a file's name, so the format writes into
// each file just the numbers of the lists that hold its records.
import { readFileSync } from "node:fs";
import { decodingWriter } from "../model/decoding-writer.js";
import type { OutputFormat } from "../model/output-format.js";

export type Pair<K = unknown, V = unknown> = [key: K, value: V];

export class HeldOutput {
  private readonly lists: Pair[][] = [];

  readonly format: OutputFormat = {
    concatenable: () => true,
    prepare: async (context) => (createFile) => {
      const list: Pair[] = [];
      const file = createFile("");
      file.write(Buffer.from(`${this.lists.push(list) - 1}\n`));
      return decodingWriter(context, {
        write: (key, value) => void list.push([key, value]),
        close: () => file.close(),
      });
    },
  };

  recordsOf(file: string): Pair[] {
    return linesOf(file).flatMap((number) => this.lists[Number(number)]!);
  }
}

export function linesOf(file: string): string[] {
  return readFileSync(file, "utf8").split("\n").slice(0, -1);
}
