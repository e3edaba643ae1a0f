import fc from "fast-check";
import { expect, test } from "vitest";
import { splitCommand } from "./launch.js";
import { LineCutter, PairSplitter } from "./lines.js";
import { PairBuffer } from "./pair-buffer.js";

const text = ({ memory, start, end }) => memory.bytes.toString("latin1", start, end);

function feed(chunks: string[], sink, format = { separator: Buffer.from("\t"), keyFields: 1 }) {
  const cutter = new LineCutter(1000);
  const splitter = new PairSplitter(format, sink);
  for (const chunk of chunks) cutter.add(Buffer.from(chunk, "latin1"), splitter);
  cutter.end(splitter);
}

function pairsOf(chunks: string[], format?) {
  const pairs = [];
  feed(chunks, { write: (key, value) => pairs.push([text(key), text(value)]) }, format);
  return pairs;
}

test("lines do not depend on how the output is cut into chunks", () => {
  const chunk = fc.string({ unit: fc.constantFrom("a", "\xff", "\r", "\n"), minLength: 1, maxLength: 4 });
  const property = fc.property(fc.array(chunk), (chunks) => {
    const lines = chunks.join("").split(/\r\n|\r|\n/);
    if (lines.at(-1) === "") lines.pop();
    expect(pairsOf(chunks).map(([key]) => key)).toEqual(lines);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the key is the first fields, or the whole of a shorter line", () => {
  const pairs = pairsOf(["a::b::c::d\na::b\na:b\n::::\n"], { separator: Buffer.from("::"), keyFields: 2 });
  expect(pairs).toEqual([
    ["a::b", "c::d"],
    ["a::b", ""],
    ["a:b", ""],
    ["::", ""],
  ]);
});

test("a line that never ends is refused", () => {
  expect(() => pairsOf(["x".repeat(1001)])).toThrow("the limit is");
});

test("a combiner's buffer gives pairs by key, and then in the order in which they came", () => {
  const buffer = new PairBuffer(2 ** 20);
  const pair = fc.tuple(
    fc.constantFrom("", "a", "b", "a key of more than fifteen bytes"),
    fc.constantFrom("", "1", "22"),
  );
  const property = fc.property(fc.array(pair, { maxLength: 1200, size: "max" }), (pairs) => {
    feed(
      pairs.map(([key, value]) => `${key}\t${value}\n`),
      buffer,
    );
    const drained = [];
    for (const { key, value, repeats } of buffer.drain())
      drained.push(...Array(repeats).fill([text(key), text(value)]));
    expect(drained).toEqual(pairs.toSorted(([a], [b]) => Number(a > b) - Number(a < b)));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a command is split at spaces and quotes, and nothing else is special", () => {
  expect(splitCommand(`awk  '{ print "a b" }' -F"x y" $HOME|cat`)).toEqual([
    "awk",
    '{ print "a b" }',
    "-F",
    "x y",
    "$HOME|cat",
  ]);
});
