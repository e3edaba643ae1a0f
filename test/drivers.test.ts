// Drivers as users run them, against the built package: Tools, plain scripts, the cache and task logs.
import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { create } from "tar";
import { describe, expect, test } from "vitest";
import { howdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";

const IMPORT = 'import { Configured, defineJob, Job, t } from "howdah";';
const REQUIRE = 'const { defineJob, Job, t } = require("howdah");';
const definition = (body) => `defineJob({ key: t.text, value: t.int, async mapper(_, line, context) { ${body} } })`;
const writing = (word) => definition(`context.write("${word}", 1);`);
const submit = (job) => `new Job(${job}).addInputPath("in").setOutputPath("out")`;
const output = (folder) => readFileSync(join(folder, "out/part-r-00000"), "utf8");

function project(files) {
  const folder = folderWith({ in: "line\n", "node_modules/": "", ...files });
  symlinkSync(fileURLToPath(new URL("..", import.meta.url)), join(folder, "node_modules/howdah"));
  return folder;
}

const node = (cwd, script) => spawnSync(process.execPath, [script], { cwd, encoding: "utf8" });

describe("a plain Node script", () => {
  test("in an ES module", () => {
    const folder = project({
      "job.mjs": `${IMPORT} console.log("loaded"); export default ${writing("right")};`,
      "main.mjs": `${IMPORT} import job from "./job.mjs"; console.log(await ${submit("job")}.waitForCompletion());`,
    });
    expect(node(folder, "main.mjs")).toMatchObject({ status: 0, stdout: "loaded\ntrue\n" });
    expect(output(folder)).toBe("right\t1\n");
  });

  test("in CommonJS, with its driver behind require.main, and without waiting", () => {
    const folder = project({
      "other.cjs": `${REQUIRE} module.exports = ${writing("wrong")};`,
      "main.cjs": `${REQUIRE} require("./other.cjs"); const job = ${writing("right")};
        if (require.main === module) ${submit("job")}.submit();`,
    });
    expect(node(folder, "main.cjs")).toMatchObject({ status: 0, stderr: "" });
    expect(output(folder)).toBe("right\t1\n");
  });

  test("is refused if tasks would run its driver too", async () => {
    const folder = project({ "main.mjs": `${IMPORT} await ${submit(writing("x"))}.waitForCompletion();` });
    for (const result of [node(folder, "main.mjs"), await howdah(folder, ["run", "main.mjs"])]) {
      expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("a Tool's `run`") });
    }
  });
});

describe("a Tool", () => {
  const tool = (body) => `export default class extends Configured { async run() { ${body} } }`;

  test("that returns after submit still gets its local job done", async () => {
    const folder = project({
      "tool.ts": `${IMPORT} const job = ${writing("right")}; ${tool(`await ${submit("job")}.submit(); return 0;`)}`,
    });
    expect((await howdah(folder, ["run", "tool.ts"])).status).toBe(0);
    expect(output(folder)).toBe("right\t1\n");
  });

  test("cannot define its job in `run`", async () => {
    const folder = project({ "tool.ts": `${IMPORT} ${tool(`await ${submit(writing("x"))}.submit();`)}` });
    const result = await howdah(folder, ["run", "tool.ts"]);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("Closures do not travel") });
  });
});

test("every task reads one copy of each side file, folder and archive", async () => {
  const folder = project({
    "job.ts": `${IMPORT} import fs from "node:fs"; export default ${definition(`
      const paths = ["link", "tree/leaf", "data/tree/leaf"].map((path) => path.replace(/^\\w+/, (name) => context.cacheFile(name)));
      context.write(paths.map((path) => fs.readFileSync(path) + "@" + fs.statSync(path).ino).join(), 1);`)};`,
    in2: "line\n",
    "side 1.txt": "side",
    "tree/leaf": "leaf",
  });
  create({ sync: true, gzip: true, cwd: folder, file: join(folder, "a.tar.gz") }, ["tree"]);
  const options = ["-files", "side 1.txt#link,tree", "-archives", "a.tar.gz#data"];
  expect((await howdah(folder, ["run", "job.ts", ...options, "in", "in2", "out"])).status).toBe(0);
  expect(output(folder)).toMatch(/^(side@\d+,leaf@\d+,leaf@\d+\t1\n)\1$/);
});

describe("what a task prints", () => {
  const printing = (
    end,
  ) => `${IMPORT} import { execSync, spawn } from "node:child_process"; import { once } from "node:events";
    export default ${definition(`
      console.log("one"); execSync("echo two", { stdio: "inherit" }); console.error("three");
      await once(spawn("echo", ["four"], { stdio: ["ignore", "inherit", "inherit"] }), "close"); ${end}`)};`;

  test("is shown live for a small run, in order, and never on stdout or in the output", async () => {
    const folder = project({ "job.ts": printing("context.write(line, 1);") });
    const result = await howdah(folder, ["run", "job.ts", "in", "out"]);
    expect(result).toEqual({ status: 0, stdout: "", stderr: expect.stringContaining("one\ntwo\nthree\nfour\n") });
    expect(output(folder)).toBe("line\t1\n");
  });

  test("is shown only on failure for a large run", async () => {
    const folder = project({ "job.ts": printing('throw new Error("no good");'), in: "line\n".repeat(4_000_000) });
    const { stdout, stderr } = await howdah(folder, ["run", "job.ts", "-Dmapreduce.map.maxattempts=1", "in", "out"]);
    expect([stdout, stderr.match(/^ *(one|two|three|four)$/gm)]).toEqual([
      "",
      ["    one", "    two", "    three", "    four"],
    ]);
    expect(stderr).toMatch(/no good.*The attempt printed:/s);
  });

  test("stays off stdout with --inline", async () => {
    const folder = project({ "job.ts": `${IMPORT} export default ${definition('console.log("hello");')};` });
    const result = await howdah(folder, ["run", "--inline", "job.ts", "in", "out"]);
    expect(result).toEqual({ status: 0, stdout: "", stderr: expect.stringContaining("hello\n") });
  });
});

describe("the examples", () => {
  test("wordcount-driver", async () => {
    const folder = folderWith({ a: "to be or\n", b: "not to\tbe\n" });
    expect((await howdah(folder, ["example", "wordcount-driver", "a"])).status).toBe(2);
    await howdah(folder, ["example", "wordcount-driver", "a", "-D", "mapreduce.job.reduces=2", "b", "out"]);
    const parts = readFolder(join(folder, "out"));
    expect(Object.keys(parts)).toEqual(["_SUCCESS", "part-r-00000", "part-r-00001"]);
    expect(Object.values(parts).join("").split("\n").sort()).toEqual(["", "be\t2", "not\t1", "or\t1", "to\t2"]);
  });

  test("station-lookup", async () => {
    const folder = folderWith({ in: "1\t3.5\n2\t-4\n1\t7.5\n3\t1.5\n", "names.tsv": "\uFEFF1\tÅbo\r\n2\tOslo\r\n" });
    await howdah(folder, ["example", "station-lookup", "-files", "names.tsv#stations", "in", "out"]);
    expect(output(folder)).toBe("Åbo\t7.5\nOslo\t-4.0\n3\t1.5\n");
  });
});
