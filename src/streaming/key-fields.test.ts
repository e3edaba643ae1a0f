import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { vectors } from "../../test/support/vectors.js";
import { ByteWriter } from "../base/byte-writer.js";
import { Configuration } from "../conf/configuration.js";
import { readHash, readOrder } from "./settings.js";
import { Span } from "./span.js";

function spanOf(text: string) {
  const out = new ByteWriter();
  out.text(`before${text}after`);
  return new Span(out.memory, "before".length, out.length - "after".length);
}

function confWith(properties) {
  const conf = new Configuration(false);
  conf.set("mapred.output.key.comparator.class", "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator");
  conf.set("mapred.partitioner.class", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner");
  for (const [name, value] of Object.entries(properties)) conf.set(name, value);
  return conf;
}

function matrixOf(keys: string[], properties) {
  const order = readOrder(confWith(properties));
  const encoded = keys.map((key) => {
    const out = new ByteWriter();
    if (order) order.encode(spanOf(key), out);
    else out.text(key);
    return out.written();
  });
  return encoded.map((a) => encoded.map((b) => "<=>"[a.compare(b) + 1]).join(""));
}

const options = (text: string) => ({ "mapreduce.partition.keycomparator.options": text });

describe("Hadoop's recorded answers", () => {
  for (const { name, hazard, inputs, expected } of vectors("key-fields.json")) {
    const { kind, keys, properties } = inputs;
    test(name, () => {
      // For character 0, Hadoop compares the byte before the key, which holds its length.
      if (expected.error || name === "compare[-k1.0,1]") {
        expect(() => matrixOf(keys, properties)).toThrow("Its options are");
      } else if (kind === "partitioner") {
        const hash = readHash(confWith(properties));
        const partitions = (key) =>
          Object.fromEntries([2, 7, 100].map((n) => [n, (hash(spanOf(key)) & 0x7fffffff) % n]));
        expect(keys.map(partitions)).toEqual(expected.partitions);
      } else if (hazard) {
        // Only where Hadoop does not contradict itself.
        const ours = matrixOf(keys, properties);
        const pairs = keys.flatMap((_, i) => keys.map((_, j) => [i, j]));
        const sound = pairs.filter(([i, j]) =>
          ["<>", "><", "=="].includes(expected.matrix[i][j] + expected.matrix[j][i]),
        );
        expect(sound.map(([i, j]) => ours[i][j])).toEqual(sound.map(([i, j]) => expected.matrix[i][j]));
      } else {
        expect(matrixOf(keys, properties)).toEqual(expected.matrix);
      }
    });
  }
});

test("numbers sort by their value", () => {
  const decimal = fc.integer({ min: -20_000, max: 20_000 }).map((n) => n / 100);
  const property = fc.property(decimal, decimal, fc.boolean(), (a, b, reverse) => {
    const matrix = matrixOf([a.toFixed(3), String(b)], options(reverse ? "-rn" : "-n"));
    expect(matrix[0][1]).toBe("<=>"[Math.sign(reverse ? b - a : a - b) + 1]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a reversed field sorts after its own extensions, whatever bytes it holds", () => {
  expect(matrixOf(["a\t1", "a\0\t1", "a\x01\t1"], options("-k1,1r -k2,2"))).toEqual(["=>>", "<=>", "<<="]);
});

test("a separator of several bytes finds every field", () => {
  const properties = { ...options("-k3,3"), "mapreduce.map.output.key.field.separator": "::" };
  expect(matrixOf(["a::b::1::z", "c::d::1::y", "e::f::0"], properties)).toEqual(["==>", "==>", "<<="]);
});

test("an unknown option is refused", () => {
  expect(() => matrixOf([], options("-k1,1 -f"))).toThrow("'-f'");
});
