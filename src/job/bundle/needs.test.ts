import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/files.js";
import { makeBundle } from "./bundler.js";
import { needsOf } from "./needs.js";

const LATE = "loads modules at run time";
const BESIDE = "looks for files beside its code";
const OWN_REQUIRE = "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";

test.each([
  ["use(new URL('./a.txt', import.meta.url))", ["a.txt"], undefined],
  ["use(new URL(`é 名.txt`, import.meta.url))", ["é 名.txt"], undefined],
  ["use(new URL('data/', import.meta.url))", ["data"], undefined],
  ["use(join(__dirname, 'data', 'b.json'), import.meta.dirname + '/a.txt')", ["data/b.json", "a.txt"], undefined],
  [`${OWN_REQUIRE} use(require('./data/b.json'), require('node:fs'))`, ["data/b.json"], undefined],
  ["// require(name), __dirname\nuse('__dirname', require('node:fs'), import('node:os'))", [], undefined],
  ["const __dirname = 'mine'; use(__dirname, import.meta.env)", [], undefined],
  ["use(new URL('.', import.meta.url))", [], BESIDE],
  ["use(new URL('https://example.com/', import.meta.url))", [], BESIDE],
  ["use(join(__dirname, 'data', name))", ["data"], undefined],
  ["use(join(__dirname, name))", [], BESIDE],
  ["use(new URL('/usr', import.meta.url))", [], BESIDE],
  ["use(require(name))", [], LATE],
  ["use(import(name))", [], LATE],
  [`${OWN_REQUIRE} use(require('other'))`, [], LATE],
  ["use(new URL('worker.js', import.meta.url))", ["worker.js"], LATE],
])("%s", async (source, resources, doubt) => {
  const folder = folderWith({ "job.ts": source, "a.txt": "", "é 名.txt": "", "data/b.json": "1", "worker.js": "" });
  const file = join(folder, "job.ts");
  const { sections } = (await makeBundle(file, new Map())).sources;
  const needs = needsOf(file, sections.findLast((section) => section.file === file).code);
  expect([needs.resources.map((path) => relative(folder, path)), needs.doubt]).toEqual([resources, doubt]);
});
