// Hostile and random patterns. input-listing.test.ts holds globs to Hadoop's recorded answers.
import { relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { glob } from "./glob.js";
import { LocalFileSystem } from "./local.js";
import { namePattern } from "./name-pattern.js";

const LONG_NAME = "a".repeat(250);

function globber() {
  const folder = folderWith({ [LONG_NAME]: "", "a/b": "", "b/a/ab": "", "[a]": "", "😀": "" });
  const fs = new LocalFileSystem(1);
  return async (pattern: string) => (await glob(fs, `${folder}/${pattern}`)).map(({ path }) => relative(folder, path));
}

test("a name matches exactly when the same regular expression does", () => {
  const atoms = {
    a: "a",
    b: "b",
    "😀": "😀",
    "*": ".*",
    "?": ".",
    "[a-b]": "[ab]",
    "[!a]": "[^a]",
    "[a-]": "[-a]",
    "\\*": "\\*",
  };
  const { sequence } = fc.letrec<{ sequence: string[]; braces: string[] }>((tie) => ({
    sequence: fc
      .array(fc.oneof({ maxDepth: 3 }, fc.constantFrom(...Object.entries(atoms)), tie("braces")), { maxLength: 4 })
      .map((parts) => [0, 1].map((side) => parts.map((part) => part[side]).join(""))),
    braces: fc
      .array(tie("sequence"), { minLength: 1, maxLength: 3 })
      .map((choices) => [`{${choices.map(([each]) => each)}}`, `(?:${choices.map(([, each]) => each).join("|")})`]),
  }));
  const name = fc.string({ unit: fc.constantFrom("a", "b", "😀", "*", "-"), maxLength: 4 });
  fc.assert(
    fc.property(sequence, name, ([pattern, expression], text) => {
      expect(namePattern(pattern!)(text)).toBe(new RegExp(`^${expression}$`, "u").test(text));
    }),
    { numRuns: 1000 },
  );
});

test("any pattern is matched or refused, nothing else", async () => {
  const find = globber();
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(..."ab😀*?[]{},/\\!^-"), maxLength: 14 }), async (pattern) => {
      await find(`{,}${pattern}`).catch((error) => expect(error).toMatchObject({ code: "INVALID_GLOB" }));
    }),
    { numRuns: 1000 },
  );
});

test.each([
  ["many stars", `${"*a".repeat(100)}*b`, []],
  ["many braces", `${"{a,a,}".repeat(300)}b`, ["b"]],
  ["deep braces", `${"{".repeat(20_000)}b${"}".repeat(20_000)}`, ["b"]],
  ["a list longer than any name", `{${Array.from({ length: 5000 }, (_, i) => i)},b}`, ["b"]],
  ["a list of 10,000 paths", `{${Array.from({ length: 10_000 }, (_, i) => `${i}/x`)},a/b}`, ["a/b"]],
])("%s", async (_name, pattern, found) => {
  expect(await globber()(pattern)).toEqual(found);
});

test.each([
  ["{a/,b/}".repeat(40), /multiply out to over 1,000,000/],
  [`${"{".repeat(20_000)}a/b${"}".repeat(20_000)}`, /multiply out/],
  ["[".repeat(20_000), /unfinished \[/],
  ["{a,b", /unfinished \{/],
  ["[b-a]", /b-a runs backwards/],
])("refuses bad pattern %#", async (pattern, message) => {
  await expect(globber()(pattern)).rejects.toThrow(message);
});
