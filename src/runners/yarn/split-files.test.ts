import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { vectorPath } from "../../../test/support/vectors.js";
import { mapOf, splitFiles, storedSplit } from "./split-files.js";

const recorded = (path: string) => readFileSync(vectorPath(`split-files/${path}`));
const { sets } = JSON.parse(String(recorded("splits.json")));

test.each(["opaque-split", "no-splits"])("writes the bytes that Hadoop wrote for %s", (set) => {
  const stored = sets[set].splits.map(({ files: [{ path, length }], hosts }) => ({ path, length, hosts }));
  for (const [name, bytes] of Object.entries(splitFiles(stored))) expect(bytes).toEqual(recorded(`${set}/${name}`));
});

test("a map reaches its task unchanged", () => {
  const size = fc.maxSafeNat().map((number) => number % 2 ** 45);
  const split = fc.record({ path: fc.string({ unit: "binary" }), start: size, length: size, fileLength: size });
  const header = "SPL".length + 4 + 1 + "org.apache.hadoop.mapred.lib.CombineFileSplit".length;
  fc.assert(
    fc.property(fc.record({ inputOrder: fc.nat(), splits: fc.array(split) }), (map) => {
      expect(mapOf(splitFiles([storedSplit(map)])["job.split"].subarray(header))).toEqual(map);
    }),
  );
});

test("a packed map prefers the hosts that hold most of it", () => {
  const on = (length: number, ...hosts: string[]) => ({ path: "/a", start: 0, length, fileLength: length, hosts });
  expect(storedSplit({ inputOrder: 0, splits: [on(1, "a", "b"), on(5, "c", "b")] }).hosts).toEqual(["b", "c", "a"]);
});
