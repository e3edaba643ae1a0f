import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { vectors } from "../../../test/support/vectors.js";
import { ByteReader } from "../../base/byte-reader.js";
import { ByteWriter } from "../../base/byte-writer.js";
import { asKeyType, t, typeFromShape } from "./t.js";

function encode(type, value) {
  const out = new ByteWriter(1);
  type.encode(value, out, true);
  return out;
}
const reader = (type, value) => {
  const { memory, length } = encode(type, value);
  return new ByteReader().over(memory, 0, length);
};
const byteOrder = (type, a, b) => Buffer.compare(encode(type, a).written(), encode(type, b).written());
function printed(type, value) {
  const out = new ByteWriter();
  type.print(reader(type, value), out, true);
  return out.written().toString();
}

describe("Hadoop's Writables", () => {
  const long = (type) => (text) => (Number.isSafeInteger(Number(text)) ? [[type, Number(text)]] : []);
  const readings = {
    Text: (value) => (typeof value === "string" ? [[t.text, value]] : []),
    IntWritable: (value) => [[t.int, value]],
    VIntWritable: (value) => [[t.vint, value]],
    LongWritable: (value) => [[t.bigint, BigInt(value)], ...long(t.long)(value)],
    VLongWritable: (value) => [[t.bigint, BigInt(value)], ...long(t.vlong)(value)],
    FloatWritable: ({ bits }) => [[t.float, Buffer.from(bits, "hex").readFloatBE()]],
    DoubleWritable: ({ bits }) => [[t.double, Buffer.from(bits, "hex").readDoubleBE()]],
    BooleanWritable: (value) => [[t.boolean, value]],
    BytesWritable: (value) => [[t.bytes, Buffer.from(value, "base64")]],
    NullWritable: () => [[t.null, null]],
  };
  const cases = (kind) => vectors("writables.json").filter(({ inputs }) => inputs.kind === kind);

  test.each(cases("value"))("hash and printed form: $name", ({ inputs, expected, hazard }) => {
    if (hazard) return expect(() => encode(t.text, inputs.value)).toThrow(/surrogate/);
    // Text that is not UTF-8 cannot be a string; t.bytes carries it, with the same hash.
    const [asString] = readings[inputs.type](inputs.value);
    if (!asString)
      return expect(t.bytes.hash(reader(t.bytes, Buffer.from(inputs.value.base64, "base64")), true)).toBe(
        expected.hashCode,
      );
    for (const [type, value] of readings[inputs.type](inputs.value)) {
      expect(type.hash(reader(type, value), true)).toBe(expected.hashCode);
      // Before version 19, Java printed a few numbers with more digits than they need.
      if (expected.jdkDependent)
        expect(encode(type, Number(printed(type, value))).written()).toEqual(encode(type, value).written());
      else expect(printed(type, value)).toBe(expected.toString);
    }
  });

  test.each(cases("sort"))("order: $name", ({ inputs, expected }) => {
    const keys = inputs.values.map((value) => {
      const [reading] = readings[inputs.type](value);
      return reading ? encode(...reading).written() : Buffer.from(value.base64, "base64");
    });
    const order = [...keys.keys()].sort((a, b) => Buffer.compare(keys[a], keys[b]));
    expect(order).toEqual(expected.order);
    const neighbours = order.slice(1).map((index, i) => (keys[index].equals(keys[order[i]]) ? "=" : "<"));
    expect(neighbours.join("")).toBe(expected.neighbours);
  });
});

describe("every type", () => {
  const natural = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
  const rank = (x) => (Number.isNaN(x) ? [1, 0, 0] : [0, x, Object.is(x, -0) ? 0 : 1]);
  const inTurn = (orderAt) => (a, b) => {
    for (let i = 0; i < Math.min(a.length, b.length); i++) {
      const order = orderAt(i)(a[i], b[i]);
      if (order !== 0) return order;
    }
    return natural(a.length, b.length);
  };
  const floatOrder = (a, b) => inTurn(() => natural)(rank(a), rank(b));
  const textOrder = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
  const strings = fc.string({
    unit: fc.constantFrom("\0", "\x01", "\x02", "a", "é", "语", "\uffff", "😀"),
    maxLength: 30,
  });
  const near = (integers) =>
    fc.oneof(integers, fc.integer({ min: -70_000, max: 70_000 }), fc.integer({ min: -300, max: 300 }));

  const scalars = fc.constantFrom(
    { type: t.text, values: strings, order: textOrder },
    { type: t.int, values: near(fc.integer()), order: natural },
    { type: t.vint, values: near(fc.integer()), order: natural },
    { type: t.long, values: near(fc.maxSafeInteger()), order: natural },
    { type: t.vlong, values: near(fc.maxSafeInteger()), order: natural },
    { type: t.bigint, values: near(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)).map(BigInt), order: natural },
    { type: t.float, values: fc.float(), order: floatOrder },
    { type: t.double, values: fc.double(), order: floatOrder },
    { type: t.boolean, values: fc.boolean(), order: natural },
    { type: t.null, values: fc.constant(null), order: () => 0 },
    {
      type: t.bytes,
      values: fc.array(fc.constantFrom(0, 1, 2, 128, 254, 255)).map((bytes) => Buffer.from(bytes)),
      order: Buffer.compare,
    },
    {
      type: t.json(),
      values: fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value))),
      order: (a, b) => textOrder(JSON.stringify(a), JSON.stringify(b)),
    },
  );
  const { any } = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      scalars,
      tie("any").map(({ type, values, order }) => ({ type: t.desc(type), values, order: (a, b) => order(b, a) })),
      tie("any").map(({ type, values, order }) => ({
        type: t.array(type),
        values: fc.array(values, { maxLength: 3 }),
        order: inTurn(() => order),
      })),
      fc.array(tie("any"), { minLength: 1, maxLength: 3 }).map((fields) => ({
        type: t.tuple(...fields.map(({ type }) => type)),
        values: fc.tuple(...fields.map(({ values }) => values)),
        order: inTurn((i) => fields[i].order),
      })),
      fc.tuple(tie("any"), tie("any")).map(([z, a]) => ({
        type: t.struct({ z: z.type, a: a.type }),
        values: fc.tuple(z.values, a.values).map(([z, a]) => ({ z, a })),
        order: (x, y) => z.order(x.z, y.z) || a.order(x.a, y.a),
      })),
    ),
  }));
  const pairs = any.chain((kind) => fc.tuple(fc.constant(kind), kind.values, kind.values));

  test("byte order is key order, and values come back unchanged", () => {
    fc.assert(
      fc.property(pairs, ([{ type, order }, a, b]) => {
        expect(byteOrder(type, a, b)).toBe(order(a, b));
        expect(typeFromShape(type.shape).decode(reader(type, a), true)).toEqual(a);
      }),
      { numRuns: 3000 },
    );
  });
});

test.each([
  [t.text, 5, /t.text takes a string, but got 5/],
  [t.int, 2 ** 31, /out of the range of t.int. Use t.long/],
  [t.int, 1.5, /whole number/],
  [t.long, 2 ** 53, /Use t.bigint/],
  [t.long, Number.NaN, /whole number, but got NaN/],
  [t.long, "1", /whole number, but got '1'/],
  [t.bigint, 2n ** 63n, /out of the range/],
  [t.float, 1e39, /Use t.double/],
  [t.float, 1e-50, /Use t.double/],
  [t.null, undefined, /takes null/],
  [t.bytes, [1], /Uint8Array/],
  [t.tuple(t.int, t.int), [1], /an array of 2 items/],
  [t.struct({ a: t.int }), { b: 1 }, /with "a"/],
  [t.json(), { at: new Date(0) }, /plain objects/],
  [t.json(), [Number.NaN], /finite numbers/],
  [t.json(), new Map(), /plain objects/],
  [t.text, `${"x".repeat(50)}\ud800`, /surrogate/],
])("$0.name refuses $1", (type, value, message) => {
  expect(() => encode(type, value)).toThrow(message);
});

test("a JSON value that holds itself is refused", () => {
  const loop = [];
  loop.push(loop);
  expect(() => encode(t.json(), loop)).toThrow(/holds itself/);
});

test("JSON keys are equal whatever the order of their members", () => {
  expect(byteOrder(asKeyType(t.tuple(t.json())), [{ a: 1, b: { c: 2, d: 3 } }], [{ b: { d: 3, c: 2 }, a: 1 }])).toBe(0);
});

test("structs and arrays print as JSON, with exact numbers", () => {
  const type = t.struct({ id: t.bigint, tags: t.array(t.text) });
  expect(printed(type, { id: 2n ** 62n, tags: ['a"\t'] })).toBe('{"id":4611686018427387904,"tags":["a\\"\\t"]}');
});
