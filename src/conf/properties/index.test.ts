import { expect, test } from "vitest";
import { propertyReference } from "../../../scripts/property-reference.js";
import { Configuration } from "../configuration.js";
import { replacementOf } from "../old-names.js";
import { propertyTables } from "./index.js";

const properties = Object.values(propertyTables).flatMap((table) => Object.values(table));
const names = properties.map(({ name }) => name);

test("each property is declared once, under its current name", () => {
  expect(names.filter((name, i) => names.indexOf(name) !== i || replacementOf(name))).toEqual([]);
});

test("each default is of its property's type", () => {
  for (const property of properties) expect(() => new Configuration().read(property)).not.toThrow();
});

test("the reference page has one row of four cells for each property", () => {
  const rows = propertyReference()
    .split("\n")
    .filter((line) => line.startsWith("| `"))
    .map((line) => line.split(/(?<!\\)\|/).slice(1, -1));
  expect(rows.map(([name]) => name.slice(2, -2)).sort()).toEqual(names.toSorted());
  expect(rows.filter((cells) => cells.length !== 4 || cells.some((cell) => !cell.trim()))).toEqual([]);
});
