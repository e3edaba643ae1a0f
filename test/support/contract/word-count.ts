import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { type ContractCase, linesIn, TASK, textOf } from "./case.js";

const word = (n: number) => ["w", "é", "象"][n % 3] + ((n * 7919) % 50_021);
const lines = Array.from({ length: 30_000 }, (_, i) => [i, i * i, i % 10, 3 * i].map(word).join(i % 2 ? " " : "\t"));

export const wordCount: ContractCase = {
  name: "word count, over a split file, with a profile",
  files: () => ({ "in/a b+c%20象.txt": textOf(lines) }),
  command: (input, output) => ["example", "wordcount", input, output],
  properties: {
    "mapreduce.job.reduces": 2,
    "mapreduce.input.fileinputformat.split.maxsize": 600_000,
    "mapreduce.task.io.sort.mb": 1,
    "mapreduce.task.profile": true,
    "mapreduce.task.profile.maps": 1,
    "mapreduce.task.profile.reduces": 0,
  },
  check({ output, counters, folder, jobId }) {
    const counts = new Map<string, number>();
    for (const each of lines.flatMap((line) => line.split(/\s/))) counts.set(each, (counts.get(each) ?? 0) + 1);
    expect(Object.keys(output)).toEqual(["_SUCCESS", "part-r-00000", "part-r-00001"]);
    expect(linesIn(output).sort()).toEqual([...counts].map((pair) => pair.join("\t")).sort());
    expect(counters[TASK]).toMatchObject({
      MAP_INPUT_RECORDS: lines.length,
      MAP_OUTPUT_RECORDS: 4 * lines.length,
      REDUCE_INPUT_GROUPS: counts.size,
      REDUCE_OUTPUT_RECORDS: counts.size,
    });
    const profiles = readdirSync(folder).filter((name) => name.includes(jobId.slice("job".length)));
    expect(profiles.map((name) => /[mr]_\d+/.exec(name)![0])).toEqual(["m_000001", "r_000000"]);
    expect(JSON.parse(readFileSync(`${folder}/${profiles[0]}`, "utf8")).nodes).not.toEqual([]);
  },
};
