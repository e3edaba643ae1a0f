import { expect, test } from "vitest";
import { profileView } from "./flame.js";

const node = (id, functionName, url, children = []) => ({
  id,
  callFrame: { functionName, url, lineNumber: 4 },
  children,
});
const profile = (nodes, samples) => JSON.stringify({ nodes, samples, timeDeltas: [0, ...samples.map(() => 1000)] });
const NODES = [
  node(1, "(root)", "", [2, 4, 5]),
  node(2, "mapper", "file:///job.ts", [3]),
  node(3, "readSync", "node:fs"),
  node(4, "(garbage collector)", ""),
  node(5, "never sampled", ""),
];

test("the same chain of calls in several profiles is one frame, with its children's time", () => {
  const { flame } = profileView(new Map(Object.entries({ a: profile(NODES, [2, 3, 4]), b: profile(NODES, [3, 3]) })));
  expect(flame).toMatchObject({
    time: 5,
    children: [
      { name: "mapper", place: "/job.ts:5", kind: "user", time: 4, children: [{ kind: "io", time: 3 }] },
      { kind: "gc", time: 1 },
    ],
  });
});

test("profiles that are cut off, foreign or circular are named and left out", () => {
  const texts = { good: profile(NODES, [2]), cut: "{", foreign: "[]", circular: profile([node(1, "f", "", [1])], [1]) };
  expect(profileView(new Map(Object.entries(texts)))).toMatchObject({
    total: 1,
    unreadable: ["cut", "foreign", "circular"],
  });
});
