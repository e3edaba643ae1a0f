import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExactly } from "./exact-json.js";
import { LineParser, templateFor } from "./line-parser.js";

test("a template gives what JSON.parse does, or nothing", () => {
  const name = fc.oneof(fc.string(), fc.constantFrom("__proto__", "a.b", '"}', "\u2028", "$&"));
  const token = fc.oneof(
    fc.constantFrom("null", "true", "false", "-0", "01", "1.", "1e3", "-1.5E-2", "+1", "", "[]", "9007199254740993"),
    fc.constantFrom('""', '"象"', '"\\n"', '"\t"', '"a"b"', '"\\"'),
  );
  const sample = fc.constantFrom(1, "a", true, null);
  let matched = 0;
  fc.assert(
    fc.property(name, sample, token, (name, sample, token) => {
      const line = (value) => `{${JSON.stringify(name)}: ${value}, "inner":{"n":2}}`;
      const template = templateFor(JSON.parse(line(JSON.stringify(sample))));
      expect(JSON.stringify(template(line(JSON.stringify(sample))))).toBe(
        JSON.stringify(JSON.parse(line(JSON.stringify(sample)))),
      );
      const value = template(line(token));
      if (value === undefined) return;
      matched++;
      expect(Object.entries(value)).toEqual(Object.entries(parseExactly(line(token))));
    }),
    { numRuns: 1000 },
  );
  expect(matched).toBeGreaterThan(100);
});

test("follows lines whose layout changes", () => {
  const layouts = [(i) => ({ a: i }), (i) => ({ b: `${i}`, c: i % 9 ? null : "\n" }), (i) => ({ d: [i] })];
  const values = layouts.flatMap((layout) => Array.from({ length: 5000 }, (_, i) => layout(i)));
  const parser = new LineParser();
  expect(values.map((value) => parser.parse(JSON.stringify(value)))).toEqual(values);
});
