import { expect } from "vitest";
import { type ContractCase, linesIn, linesOf, textOf } from "./case.js";

const MAPPER = `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [day, hour] = line.split(" ");
  console.error("reporter:counter:test,lines,1");
  console.log([process.env.PREFIX + day, hour, 1].join("\\t"));
});`;

const REDUCER = `
NR > 1 && ($1 != day || $2 != hour) { print day "\\t" hour "\\t" n; n = 0 }
{ day = $1; hour = $2; n += $3 }
END { if (NR) print day "\\t" hour "\\t" n }`;

const visits = Array.from({ length: 600 }, (_, i) => [i % 7, (i * i) % 24]);

export const streaming: ContractCase = {
  name: "Streaming, with shipped programs, key fields and counters",
  files: () => ({
    "in/visits": textOf(visits.map((visit) => visit.join(" "))),
    "mapper.cjs": MAPPER,
    "reducer.awk": REDUCER,
  }),
  command: (input, output) => [
    ...["streaming", "-files", "mapper.cjs,reducer.awk", "-input", input, "-output", output, "-cmdenv", "PREFIX=day"],
    ...["-mapper", `'${process.execPath}' mapper.cjs`, "-reducer", "awk -f reducer.awk"],
    ...["-partitioner", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"],
  ],
  properties: {
    "mapreduce.job.reduces": 2,
    "mapreduce.map.memory.mb": 2048,
    "stream.num.map.output.key.fields": 2,
    "mapreduce.partition.keypartitioner.options": "-k1,1",
    "mapreduce.job.output.key.comparator.class": "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
  },
  check({ output, counters }) {
    const counts = new Map<string, number>();
    for (const [day, hour] of visits.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) {
      counts.set(`day${day}\t${hour}`, (counts.get(`day${day}\t${hour}`) ?? 0) + 1);
    }
    const expected = [...counts].map((pair) => pair.join("\t"));
    expect(linesIn(output).sort()).toEqual(expected.toSorted());
    for (const lines of Object.values(output).map(linesOf)) {
      expect(lines).toEqual(expected.filter((line) => lines.some((own) => own.startsWith(line.slice(0, 4)))));
    }
    expect(counters.test).toEqual({ lines: visits.length });
  },
};
