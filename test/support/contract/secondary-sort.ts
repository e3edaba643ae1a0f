import { createHash } from "node:crypto";
import { expect } from "vitest";
import { type ContractCase, jobFile, linesOf, TASK, textOf } from "./case.js";

/** Text that hardly compresses. */
const noise = (seed: string, bytes: number) =>
  createHash("shake128", { outputLength: bytes }).update(seed).digest("base64");
const rows = (file: string, count: number) =>
  Array.from({ length: count }, (_, i) => [`user${i % 5}`, String(i % 3), `${file}${i}-${noise(file + i, 90)}`]);

// The smaller file comes first, so task numbers and input order differ. One record is larger than a shuffled piece.
const first = [...rows("a", 50), ["user1", "1", noise("", 1_200_000)]];
const second = rows("b", 20_000);

export const secondarySort: ContractCase = {
  name: "secondary sort, with equal keys in input order, compressed runs and a reducer without input",
  files: () => ({
    "in/a": textOf(first.map((row) => row.join(" "))),
    "in/b": textOf(second.map((row) => row.join(" "))),
  }),
  command: (input, output) => ["run", jobFile("secondary-sort.ts"), input, output],
  properties: { "mapreduce.job.reduces": 2, "mapreduce.task.io.sort.mb": 1, "mapreduce.map.output.compress": true },
  check({ output, counters }) {
    const all = [...first, ...second];
    const sorted = all.toSorted((a, b) => a[0].localeCompare(b[0]) || Number(b[1]) - Number(a[1]));
    expect(linesOf(output["part-r-00001"])).toEqual(sorted.map(([user, , text]) => `${user}\t${text}`));
    expect(output["part-r-00000"]).toHaveLength(0);
    expect(counters[TASK]).toMatchObject({ REDUCE_INPUT_GROUPS: 5, REDUCE_INPUT_RECORDS: all.length });
    expect(counters.reducers).toEqual({ finished: 2, "went down": -2 });
  },
};
