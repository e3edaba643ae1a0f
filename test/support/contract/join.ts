import { expect } from "vitest";
import { type ContractCase, jobFile, linesIn, textOf } from "./case.js";

const id = (n: number) => String(n).padStart(4, "0");
const users = new Map(Array.from({ length: 700 }, (_, i) => [id(i), `user ${i}`]));
const clicks = Array.from({ length: 3000 }, (_, i) => [id((i * 37) % 1000), `page ${i}`]);
const tabbed = (rows: Iterable<string[]>) => textOf([...rows].map((row) => row.join("\t")));

export const join: ContractCase = {
  name: "a left join, in total order",
  files: () => ({ "in/clicks": tabbed(clicks), "in/users": tabbed(users) }),
  command: (input, output) => ["run", jobFile("join.ts"), `left=${input}/clicks`, `right=${input}/users`, output],
  properties: { "mapreduce.job.reduces": 2 },
  check({ output }) {
    const sorted = clicks.toSorted(([a], [b]) => Number(a) - Number(b));
    expect(linesIn(output)).toEqual(sorted.map(([key, page]) => `${key}\t${page} by ${users.get(key) ?? "nobody"}`));
    for (const part of ["part-r-00000", "part-r-00001"]) expect(linesIn(output, part).length).toBeGreaterThan(1000);
  },
};
