// Job bundles through the command: resources, packages, and saved bundles.
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { create } from "tar";
import { describe, expect, test } from "vitest";
import { howdah } from "./support/cli.js";
import { folderWith } from "./support/files.js";

/** A job whose one output key is `expression`. */
const jobWriting = (imports, expression) => `${imports}
import { readFileSync } from "node:fs";
import { defineJob, t } from "howdah";
export default defineJob({ key: t.text, value: t.null, mapper(_offset, line: string, context) {
  if (line === "boom") throw new Error("bad line");
  context.write(String(${expression}), null);
} });`;

function npmPackage(name, index, manifest = {}, place = `node_modules/${name}`) {
  return { [`${place}/package.json`]: JSON.stringify({ name, ...manifest }), [`${place}/index.js`]: index };
}

async function run(folder, ...args) {
  writeFileSync(join(folder, "in"), "line\n");
  const { status, stderr } = await howdah(folder, ["run", ...args, "in", "out", "--overwrite"]);
  expect(status, stderr).toBe(0);
  return { key: readFileSync(join(folder, "out/part-r-00000"), "utf8").trimEnd(), stderr };
}

/** Saves the bundle as `saved` in a new folder, and removes the project. */
async function moveAway(project, ...args) {
  const elsewhere = folderWith();
  const { status, stderr } = await howdah(project, ["bundle", ...args, "-o", join(elsewhere, "saved")]);
  expect(status, stderr).toBe(0);
  rmSync(project, { recursive: true });
  return elsewhere;
}

test("a saved bundle carries every module's resources, and names the TypeScript lines", async () => {
  const project = folderWith({
    "my #1 jobs/job.ts": jobWriting(
      'import { word } from "../lib/words.js"; import old from "../lib/old.cjs"; import { own } from "modern";',
      '[readFileSync(new URL("./data.txt", import.meta.url)), word, old, own]',
    ),
    "my #1 jobs/data.txt": "job's",
    "lib/words.ts":
      'import fs from "node:fs"; export const word = fs.readFileSync(new URL("data.txt", import.meta.url));',
    "lib/old.cjs": 'module.exports = require("fs").readFileSync(require("path").join(__dirname, "deep", "old.txt"));',
    "lib/data.txt": "library's",
    "lib/deep/old.txt": "CommonJS's",
    ...npmPackage(
      "modern",
      'import fs from "node:fs"; export const own = fs.readFileSync(new URL("./data.txt", import.meta.url));',
      { type: "module" },
    ),
    "node_modules/modern/data.txt": "package's",
  });
  const expected = { key: "job's,library's,CommonJS's,package's", stderr: expect.not.stringContaining("warning") };
  const place = `(${project}/my #1 jobs/job.ts:5:`;
  writeFileSync(join(project, "bad"), "boom\n");
  expect(await run(project, "./my #1 jobs/job.ts")).toEqual(expected);
  expect((await howdah(project, ["run", "./my #1 jobs/job.ts", "bad", "out2"])).stderr).toContain(place);

  const elsewhere = await moveAway(project, "./my #1 jobs/job.ts");
  expect(await run(elsewhere, "saved")).toEqual(expected);
  writeFileSync(join(elsewhere, "bad"), "boom\n");
  expect((await howdah(elsewhere, ["run", "saved", "bad", "out2"])).stderr).toContain(place);
});

test("on this machine, modules see where they really are", async () => {
  const project = folderWith({
    "job.ts": jobWriting(
      '#!/usr/bin/env node\nimport old from "./lib/old.cjs";',
      '[import.meta.url, import.meta.dirname, import.meta.filename, import.meta.resolve("./x"), old]',
    ),
    "lib/old.cjs": "module.exports = [__dirname, __filename, require(process.env.NONE ?? './late.cjs')];",
    "lib/late.cjs": "module.exports = 'late';",
  });
  const url = pathToFileURL(project);
  expect((await run(project, "job.ts")).key.split(",")).toEqual([
    ...[`${url}/job.ts`, project, `${project}/job.ts`, `${url}/x`],
    ...[`${project}/lib`, `${project}/lib/old.cjs`, "late"],
  ]);
  const { stderr } = await howdah(project, ["bundle", "job.ts", "-o", "job.tgz"]);
  expect(stderr).toMatch(/warning: .*old.cjs loads modules at run time.*do not travel/);
});

test("a saved Tool cannot put its output in the bundle's temporary copy", async () => {
  const project = folderWith({
    "job.ts": jobWriting("", "1"),
    "tool.ts": `import { Configured, Job } from "howdah"; import job from "./job.js";
      export default class extends Configured {
        run() { return new Job(job).setOutputPath(import.meta.dirname + "/out").submit(); } }`,
  });
  const result = await howdah(await moveAway(project, "tool.ts"), ["run", "saved"]);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("removed after the run") });
});

test("a job gets its own version of a library that howdah uses", async () => {
  const project = folderWith({
    "job.ts": jobWriting('import { version } from "commander";', "version"),
    ...npmPackage("commander", 'exports.version = "the job\'s";'),
  });
  expect((await run(project, "job.ts")).key).toBe("the job's");
});

describe("packages that cannot be bundled", () => {
  const reader = {
    ...npmPackage(
      "@acme/reader",
      'module.exports = [require("fs").readdirSync(__dirname).sort(), require("helper"), require("cyclic").name];',
      { dependencies: { helper: "2", cyclic: "1" }, optionalDependencies: { absent: "1" } },
    ),
    ...npmPackage("helper", 'module.exports = "helper 1";'),
    ...npmPackage("cyclic", 'exports.name = "cyclic"; require("@acme/reader");', {
      dependencies: { "@acme/reader": "1" },
    }),
    "job.ts": jobWriting(
      'import reader from "@acme/reader"; import helper from "helper";',
      "[reader[0].includes('index.js'), reader.slice(1), helper]",
    ),
    ...npmPackage("helper", 'module.exports = "helper 2";', {}, "node_modules/@acme/reader/node_modules/helper"),
  };
  const key = "true,helper 2,cyclic,helper 1";

  test("run here with a warning, and travel with -libjars and their own dependencies", async () => {
    const project = folderWith(reader);
    expect(await run(project, "job.ts")).toEqual({
      key,
      stderr: expect.stringContaining("add -libjars node_modules/@acme/reader "),
    });
    const elsewhere = await moveAway(project, "job.ts", "-libjars", "node_modules/@acme/reader");
    expect(await run(elsewhere, "saved")).toEqual({ key, stderr: expect.not.stringContaining("warning") });
  });

  test("are each named, with the reason, before a bundle is saved", async () => {
    const project = folderWith({
      "job.ts": jobWriting(
        'import a from "addon"; import b from "built"; import c from "dynamic"; import d from "outer";',
        "[a, b, c, d]",
      ),
      ...npmPackage("addon", 'module.exports = require("./addon.node");'),
      "node_modules/addon/addon.node": "\0",
      ...npmPackage("built", "module.exports = 1;"),
      "node_modules/built/binding.gyp": "{}",
      ...npmPackage("dynamic", "module.exports = (name) => require(name);"),
      ...npmPackage("outer", 'module.exports = require("inner");'),
      ...npmPackage("inner", "module.exports = __dirname;"),
    });
    const { status, stderr } = await howdah(project, ["bundle", "job.ts", "-o", "job.tgz"]);
    expect([status, existsSync(join(project, "job.tgz"))]).toEqual([1, false]);
    expect([...stderr.matchAll(/package (\S+) cannot be bundled, because it (.*)\./g)].map((m) => m.slice(1))).toEqual([
      ["addon", "has a native add-on"],
      ["built", "has a native add-on"],
      ["dynamic", "loads modules at run time"],
      ["inner", "looks for files beside its code"],
    ]);
    expect(stderr).toContain("-libjars node_modules/addon,node_modules/built,node_modules/dynamic,node_modules/inner");
  });

  test("can be added by a Tool", async () => {
    const project = folderWith({
      ...reader,
      "tool.ts": `import { Configured, Job } from "howdah"; import definition from "./job.js";
        export default class extends Configured { async run([input, output]) {
          const job = new Job(definition, this.getConf()).addInputPath(input).setOutputPath(output);
          return (await job.addFileToClassPath("node_modules/@acme/reader").waitForCompletion(false)) ? 0 : 1;
        } }`,
    });
    expect(await run(project, "tool.ts")).toEqual({ key, stderr: "" });
  });

  test("need not be installed, may be linked, and may import howdah", async () => {
    const project = folderWith({
      "job.ts": jobWriting('import { name } from "vendored";', "name"),
      ...npmPackage(
        "vendored",
        'import { t } from "howdah"; export const name = t.text.name;',
        { type: "module" },
        "v",
      ),
    });
    mkdirSync(join(project, "libs"));
    symlinkSync("../v", join(project, "libs/link"));
    expect((await run(await moveAway(project, "job.ts", "-libjars", "libs/*"), "saved")).key).toMatch(/text/i);
  });

  test.each([
    ["a.jar", "Jobs run no Java"],
    ["node_modules/needy", "depends on absent, which is not installed"],
  ])("-libjars %s is refused", async (path, message) => {
    const needy = npmPackage("needy", "", { dependencies: { absent: "1" } });
    const project = folderWith({ "job.ts": jobWriting("", "1"), "a.jar": "", ...needy });
    const result = await howdah(project, ["bundle", "job.ts", "-libjars", path, "-o", "job.tgz"]);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});

describe("the stored format", () => {
  /** Written out from the description in docs/submitting.md, so that it does not change with the bundler. */
  function savedBundle(manifest) {
    const folder = folderWith({
      "howdah-bundle.json": manifest,
      "job.mjs": `const { defineJob, t } = globalThis.__howdah; import fs from "node:fs";
        const text = fs.readFileSync(new URL("./files/project/data.txt", import.meta.url), "utf8");
        export default defineJob({ key: t.text, value: t.null, mapper: (_, line, out) => out.write(text, null) });`,
      "files/project/data.txt": "kept",
    });
    create({ sync: true, gzip: true, cwd: folder, file: join(folder, "old") }, [
      "howdah-bundle.json",
      "job.mjs",
      "files",
    ]);
    return folder;
  }

  test("version 1 opens", async () => {
    expect(await run(savedBundle('{"version":1,"name":"an old job"}'), "old")).toEqual({
      key: "kept",
      stderr: expect.stringContaining("Running an old job"),
    });
  });

  test.each([
    ["a later version", '{"version":2}', Infinity, /version 2.*Upgrade howdah/],
    ["another archive", "", Infinity, /old is not a job bundle/],
    ["a cut-off file", '{"version":1,"name":"x"}', 200, /old cannot be unpacked/],
  ])("%s is refused", async (_, manifest, length, message) => {
    const folder = savedBundle(manifest);
    writeFileSync(join(folder, "old"), readFileSync(join(folder, "old")).subarray(0, length));
    const result = await howdah(folder, ["run", "old", "in", "out"]);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  });

  test("never replaces a source file", async () => {
    const project = folderWith({ "job.ts": "// mine" });
    expect((await howdah(project, ["bundle", "job.ts", "-o", "job.ts"])).status).toBe(2);
    expect(readFileSync(join(project, "job.ts"), "utf8")).toBe("// mine");
  });
});
