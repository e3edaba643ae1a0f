import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut, ticks } from "./timeline-layout.js";

const attempt = fc
  .record({ worker: fc.constantFrom("node2", "node10"), startTime: fc.nat(100), time: fc.nat(30) })
  .map((each) => ({ ...each, finishTime: each.startTime + each.time }));

test("each attempt is drawn once, in its own lane, and over no other", () => {
  fc.assert(
    fc.property(fc.array(attempt), fc.constantFrom("local", "yarn"), (attempts, runner) => {
      const { lanes } = layOut({ runner, state: "SUCCEEDED", startTime: 0, finishTime: 130, attempts }, 0);
      const drawn = lanes.flatMap(({ rows }) => rows.flat().map((bar) => attempts.indexOf(bar.attempt)));
      expect(drawn.sort((a, b) => a - b)).toEqual([...attempts.keys()]);
      for (const { worker, rows } of lanes) {
        if (runner === "local") expect(rows).toHaveLength(1);
        expect(rows.flat().every((bar) => bar.attempt.worker === worker)).toBe(true);
        expect(rows.every((row) => row.slice(1).every((bar, i) => bar.start >= row[i].end))).toBe(true);
      }
    }),
  );
});

test("an attempt that workers shared is drawn in each one's lane, and a running one reaches to now", () => {
  const pieces = ["worker 10", "worker 9"].map((worker) => ({ worker, startTime: 1010 }));
  const { lanes, length } = layOut({ state: "RUNNING", startTime: 1000, attempts: [{ ...pieces[0], pieces }] }, 1500);
  expect(length).toBe(500);
  expect(lanes).toMatchObject(
    ["worker 9", "worker 10"].map((worker) => ({ worker, rows: [[{ start: 10, end: 500 }]] })),
  );
});

test("the axis has round labels that differ at any zoom", () => {
  const labels = (start, end) => ticks({ start, end }, 4).map(({ label }) => label);
  expect(labels(0, 100_000)).toEqual(["0", "30 s", "1 min", "1 min 30 s"]);
  expect(labels(3_600_001, 3_600_007)).toEqual(["1 h 0.002 s", "1 h 0.004 s", "1 h 0.006 s"]);
  expect(labels(0, 7 * 3_600_000)).toEqual(["0", "2 h", "4 h", "6 h"]);
});
