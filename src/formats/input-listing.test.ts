import { relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { configured } from "../../test/support/formats.js";
import { vectors } from "../../test/support/vectors.js";
import { addInputPaths, inputPaths, listInputs, splitPathList } from "./input-listing.js";

function workIn(tree: string[]) {
  const before = process.cwd();
  process.chdir(folderWith(Object.fromEntries(tree.map((name) => [name, "x"]))));
  onTestFinished(() => process.chdir(before));
}

async function list(paths: string[], conf = configured()) {
  addInputPaths(conf, paths);
  return (await listInputs(inputPaths(conf), conf)).map((file) => relative(".", file.path));
}

const CORRECTED = {
  "odd[in/[x].txt]": ["in/[x].txt"],
  "odd[in/{y}.txt]": ["in/{y}.txt"],
  "colon-in-name": ["in/12:30.log", "in/a.txt"],
  "colon-in-name-glob": ["in/12:30.log", "in/a.txt"],
  "random-39": undefined, // One of its patterns matches only inside a hidden folder.
};

/** Hadoop's files, but each once and none from a hidden folder that a wildcard entered. Undefined for an error. */
function rightAnswer({ name, inputs, expected }) {
  if (name in CORRECTED) return CORRECTED[name];
  if (expected.error || expected.readError) return undefined;
  const files = expected.files.filter((file) => !/\/[._]/.test(file) || inputs.paths.includes(file));
  return files.length === 0 && expected.files.length > 0 ? undefined : [...new Set(files)].sort();
}

test.each(vectors("input-listing.json"))("lists as Hadoop does: $name", async (vector) => {
  const { tree, properties, call, paths } = vector.inputs;
  workIn(tree);
  const inHere = (text) => text.replaceAll(/\$\{CWD}/g, process.cwd());
  const conf = configured(properties);
  const listing = list(paths.map(inHere).flatMap(call === "addInputPath" ? (path) => path : splitPathList), conf);
  const files = rightAnswer(vector);
  if (!files) return expect(listing).rejects.toMatchObject({ name: "HowdahError" });
  expect((await listing).sort()).toEqual(files);
  expect(conf.get("mapreduce.input.fileinputformat.inputdir")).toBe(inHere(vector.expected.inputDir));
});

test("keeps the order of the paths, then of the names", async () => {
  workIn(["a/2", "a/10", "b/1"]);
  expect(await list(["b", "a/2", "a"])).toEqual(["b/1", "a/2", "a/10"]);
});

test("works below a folder whose name looks like a glob", async () => {
  workIn(["[old] {a/x.txt", "a,b"]);
  expect(await list(["[old] {a/*.txt", ...splitPathList("a\\,b")])).toEqual(["[old] {a/x.txt", "a,b"]);
});

test("enters a hidden folder that the pattern spells out", async () => {
  workIn(["_a/x", "_b/x", "c/x"]);
  expect(await list(["{_a,c}/x"])).toEqual(["_a/x", "c/x"]);
});

test.each([
  ["absent", /absent does not exist/],
  ["in/*.csv", /matches no files/],
  ["in/_SUCCESS", /is hidden/],
  ["in", /in\/sub.*recursive=true/],
  ["in/[a", /malformed/],
])("says what is wrong with %s", async (path, message) => {
  workIn(["in/_SUCCESS", "in/sub/"]);
  await expect(list([path])).rejects.toThrow(message);
});
