import { expect } from "vitest";
import { type ContractCase, jobFile, linesIn, TASK } from "./case.js";

export const mapOnly: ContractCase = {
  name: "map-only, with paths chosen by record, bad records and as many counters as YARN allows",
  files: () => ({ "in/a": "1\nnone\n2\n30\n", "in/b": "4\nfew\n" }),
  command: (input, output) => ["run", jobFile("map-only.ts"), input, output],
  properties: { "mapreduce.job.reduces": 0, "howdah.bad.records.max": 2 },
  check({ output, counters }) {
    const { "_rejected/part-m-00000.jsonl": _, "_rejected/part-m-00001.jsonl": __, ...rest } = output;
    expect(Object.fromEntries(Object.entries(rest).map(([name, bytes]) => [name, String(bytes)]))).toEqual({
      _SUCCESS: "",
      "even/n-m-00000": "2\t4\n30\t900\n",
      "even/n-m-00001": "4\t16\n",
      "part-m-00000": "1\t1\n2\t4\n30\t900\n",
      "part-m-00001": "4\t16\n",
    });
    expect(linesIn(output, "_rejected/").map((line) => JSON.parse(line))).toMatchObject([
      { offset: 2, record: "none" },
      { offset: 2, record: "few" },
    ]);
    expect(counters[TASK]).toMatchObject({ MAP_INPUT_RECORDS: 6, MAP_OUTPUT_RECORDS: 4 });
    expect(counters.howdah.BAD_RECORDS).toBe(2);
    for (let i = 0; i < 100; i++) expect(counters[`group ${i % 40}`][`counter ${i}`]).toBe(4 * i);
  },
};
