// The parts of the benchmark that decide what it reports. The benchmark itself is not run here.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { clicks } from "../bench/data/clicks.js";
import { records, recordsBytes } from "../bench/data/records.js";
import { digestOutput, digestText } from "../bench/digest.js";
import { markdown } from "../bench/report.js";
import { judge } from "../bench/results.js";
import { labelOf, type Row } from "../bench/row.js";
import { select } from "../bench/select.js";
import { SUITES } from "../bench/suites/index.js";
import { folderWith, readFolder } from "./support/files.js";

const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join("");
const inByteOrder = (lines: string[]) => lines.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
const someLines = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "\t", "é") }));

describe("digest", () => {
  test("ignores order, files and chunk size, and notices order", () => {
    fc.assert(
      fc.property(someLines, fc.boolean(), fc.nat(9), fc.integer({ min: 1, max: 30 }), (drawn, sort, cut, chunk) => {
        const lines = sort ? inByteOrder(drawn) : drawn;
        const parts = { "part-0": textOf(lines.slice(0, cut)), "part-1": textOf(lines.slice(cut)) };
        expect(digestOutput(folderWith({ ...parts, _SUCCESS: "x", ".part-0.crc": "x" }), chunk)).toEqual({
          lines: lines.length,
          hash: digestText(textOf(lines.toReversed())).hash,
          sorted: textOf(lines) === textOf(inByteOrder(lines)),
        });
      }),
      { numRuns: 100 },
    );
  });

  test("tells apart counts that changed places, and doubled lines", () => {
    const texts = ["a\t1\nb\t2\n", "a\t2\nb\t1\n", "a\t1\na\t1\n", "b\t2\nb\t2\n"];
    expect(new Set(texts.map((text) => digestText(text).hash)).size).toBe(texts.length);
  });

  test("refuses a cut-off line", () => {
    expect(() => digestOutput(folderWith({ part: "a\nb" }))).toThrow("ends in the middle of a line");
  });
});

describe("judging a row", () => {
  const row: Row = { name: "sort", title: "Sort", contenders: [], floors: { Spark: 3 }, sorted: true };
  const ran = (label: string, times: number[], text = "a\nb\n") => ({
    label,
    runs: times.map((seconds) => ({ seconds, cpuSeconds: seconds, peakBytes: 1024, output: digestText(text) })),
  });

  test("compares medians with the floor, the faster JVM peer and DuckDB", () => {
    const outcomes = [ran("howdah", [9, 1, 2]), ran("Hadoop", [20]), ran("Spark", [5.99]), ran("DuckDB", [2])];
    const suites = [{ title: "Core", rows: [judge(row, outcomes, 1)] }];
    expect(markdown({ command: "", hardware: "", versions: [], scale: 1, suites })).toContain(
      "| Sort | 2.9x Spark (3x, **missed**) | 2.9x Spark (5x, **missed**), 1.0x DuckDB (1x) |",
    );
  });

  test.each([
    [ran("Spark", [9], "a\nc\n"), "The outputs differ"],
    [ran("Spark", [9], "b\na\n"), "Spark wrote lines out of order"],
    [{ label: "Hadoop", error: "Exit status 1" }, "Hadoop failed: Exit status 1"],
  ])("gives no ratios after a problem (%#)", (peer, problem) => {
    const result = judge(row, [ran("howdah", [1]), peer], 1);
    expect(result).toMatchObject({ floors: [], goals: [], problems: [expect.stringContaining(problem)] });
  });

  test("compares a lone output only with an expected one", () => {
    expect(judge(row, [ran("howdah", [1])], 1).compared).toBe(false);
    expect(judge({ ...row, expected: () => "a\n" }, [ran("howdah", [1])], 1).problems).toHaveLength(1);
  });
});

test("rows have distinct names, and floors that name their contenders", () => {
  const rows = SUITES.flatMap((suite) => suite.rows);
  const names = [...SUITES, ...rows].map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  for (const row of rows) expect(row.contenders.map(labelOf)).toEqual(expect.arrayContaining(Object.keys(row.floors)));
});

test("selects by row, suite and engine", () => {
  const rows = select(SUITES, { rows: ["core", "streaming"], engines: ["sort"] }).flatMap((suite) => suite.rows);
  expect(rows.map((row) => [row.name, row.contenders.map(labelOf)])).toEqual([["sort", ["GNU sort"]]]);
});

test("generates the same data each time, in the size asked for", () => {
  const generate = () => {
    const folder = folderWith();
    for (const dataset of [records, clicks]) dataset.generate(folder, 0.001);
    return readFolder(folder);
  };
  const files = generate();
  expect(files["records.txt"]).toHaveLength(recordsBytes(0.001));
  expect(generate()).toEqual(files);
});
