import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { howdah, startHowdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";

const job = (body) => `import { defineJob, sum, t } from "howdah";
export default defineJob({
  key: t.text,
  value: t.int,
${body}
});
`;
const wordCount = job(`  mapper(offset: number, line: string, context) {
    for (const word of line.split(" ")) context.write(word, 1);
  },
  reducer: sum,`);
const project = (files = {}) => folderWith({ "job.ts": wordCount, "in/a.txt": "b a\nb\n", ...files });
const COUNTS = { _SUCCESS: "", "part-r-00000": "a\t1\nb\t2\n" };

describe("a run", () => {
  test("writes its parts, a summary on stderr, and nothing else", async () => {
    const folder = project({ "tmp/": "" });
    const { status, stdout, stderr } = await howdah(folder, ["run", "job.ts", "in", "out"], {
      TMPDIR: join(folder, "tmp"),
    });
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
    expect(stderr).toMatch(/^Running job as job_local\d+_0001: 1 map, 1 reduce\n.*Done in .*wrote +2 records/s);
    expect(readFolder(join(folder, "out"))).toEqual(COUNTS);
    expect(readdirSync(folder).sort()).toEqual(["in", "job.ts", "out", "tmp"]);
    expect(readFolder(join(folder, "tmp"))).toEqual({});
  });

  test("takes JavaScript, relative imports, npm packages and a named export", async () => {
    const folder = project({
      "node_modules/splitter/index.js": 'exports.split = (line) => line.split(require("node:util").format(" "));',
      "lib/one.ts": "export const one: number = 1;",
      "jobs.js": `import { defineJob, sum, t } from "howdah"; import { split } from "splitter"; import { one } from "./lib/one.js";
        export const count = defineJob({ key: t.text, value: t.int, reducer: sum,
          mapper: (offset, line, { write }) => split(line).forEach((word) => write(word, one)) });`,
    });
    expect((await howdah(folder, ["run", "jobs.js", "in", "out"])).stderr).toContain("jobs.js#count");
    await howdah(folder, ["run", "jobs.js#count", "in", "out"]);
    expect(readFolder(join(folder, "out"))).toEqual(COUNTS);
  });

  test("takes CommonJS exports, and an output whose name ends with a space", async () => {
    const common = wordCount.replace(/import (.*) from (.*);/, "const $1 = require($2);");
    const folder = project({
      "a.cts": common.replace("export default", "exports.default ="),
      "b.cts": common.replace("export default", "exports.count ="),
    });
    await howdah(folder, ["run", "a.cts", "in", "out "]);
    expect(readFolder(join(folder, "out "))).toEqual(COUNTS);
    expect((await howdah(folder, ["run", "b.cts", "in", "out"])).stderr).toContain("b.cts#count");
  });

  test("that writes nothing says which step is why", async () => {
    const folder = project({ "job.ts": wordCount.replace("reducer: sum", "reducer: (key, values, context) => 1") });
    expect((await howdah(folder, ["run", "job.ts", "in", "out"])).stderr).toContain("the reducer wrote nothing");
  });

  test("takes -D anywhere, old names, comma lists and globs", async () => {
    const folder = project({ "more/b.log": "c\n", "more/c.log": "c\n", "more/skip.txt": "x\n" });
    const options = ["-Dmapreduce.output.basename=n", "in/a.txt,more/*.log", "out"];
    const separator = ["-D", "mapreduce.output.textoutputformat.separator=;"];
    await howdah(folder, ["-D", "mapred.reduce.tasks=2", "run", "job.ts", ...options, ...separator]);
    expect(readFolder(join(folder, "out"))).toEqual({ _SUCCESS: "", "n-r-00000": "a;1\nc;2\n", "n-r-00001": "b;2\n" });
  });

  test("of the word count example splits words as StringTokenizer does", async () => {
    const folder = project({ "in/a.txt": " b\fa\t\tb \r\nx\u00a0y\n" });
    await howdah(folder, ["example", "wordcount", "in", "out"]);
    expect(readFolder(join(folder, "out"))["part-r-00000"]).toBe("a\t1\nb\t2\nx\u00a0y\t1\n");
  });

  test("with --inline uses the main thread", async () => {
    const mapper = `  mapper: (offset, line, context) => context.write(String(require("node:worker_threads").isMainThread), 1),`;
    const folder = project({ "job.ts": job(mapper), "in/a.txt": "x" });
    await howdah(folder, ["run", "--inline", "job.ts", "in", "inline"]);
    await howdah(folder, ["run", "job.ts", "in", "threads"]);
    expect(readFolder(folder)).toMatchObject({
      "inline/part-r-00000": "true\t1\n",
      "threads/part-r-00000": "false\t1\n",
    });
  });

  test("with --dry-run prints the splits and the plan, and writes nothing", async () => {
    const folder = project();
    const size = "-Dmapreduce.input.fileinputformat.split.maxsize=4";
    const { stdout } = await howdah(folder, ["run", "job.ts", "in", "out", "--dry-run", size]);
    expect(stdout).toMatch(/map 0 .*a.txt:0\+4\n +map 1 .*a.txt:4\+2\n.*Reduces: 1/s);
    expect(readdirSync(folder).sort()).toEqual(["in", "job.ts"]);
  });

  test.each([
    ["in a loop", "for (;;);", []],
    ["inline, on a promise", "return new Promise(() => {});", ["--inline"]],
  ])("that is stuck %s ends with 130 on Ctrl-C, and leaves nothing", async (_how, code, options) => {
    const folder = project({ "job.ts": job(`  mapper() { console.error("mapping"); ${code} },`) });
    const { child, ended } = startHowdah(folder, ["run", "job.ts", "in", "out", ...options]);
    await new Promise((resolve) => child.stderr.on("data", (text) => String(text).includes("mapping") && resolve()));
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ status: 130, stderr: expect.stringContaining("killed") });
    expect(readdirSync(folder).sort()).toEqual(["in", "job.ts"]);
  });
});

describe("--overwrite", () => {
  const earlier = { "out/_SUCCESS": "", "out/part-r-00007": "old" };

  test("replaces an earlier job's output", async () => {
    const folder = project(earlier);
    await howdah(folder, ["run", "job.ts", "in", "out", "--overwrite"]);
    expect(readFolder(join(folder, "out"))).toEqual(COUNTS);
    expect(readdirSync(folder).sort()).toEqual(["in", "job.ts", "out"]);
  });

  test("keeps it if the job fails", async () => {
    const folder = project({ ...earlier, "job.ts": job("  mapper: (offset, line, context) => context.write(1, 1),") });
    expect((await howdah(folder, ["run", "job.ts", "in", "out", "--overwrite"])).status).toBe(1);
    expect(readFolder(join(folder, "out"))).toEqual({ _SUCCESS: "", "part-r-00007": "old" });
  });

  test.each([
    ["a folder of other files", "notes", /not the output of a job/],
    ["the input", "in", /is or holds the input/],
    ["a folder above the input", ".", /is or holds the input/],
    ["a link to the input", "link", /is or holds the input/],
    ["a folder that holds the job's code", "lib", /is or holds the job's file .*one.ts/],
    ["a file, as when OUT is forgotten", "notes/todo.txt", /is a file. If it is an input, add/],
    ["a path through a file", "notes/todo.txt/a/out", /cannot be made: .*todo.txt is a file/],
    ["a link to nothing", "broken", /cannot be made: .*broken is a link to nothing/],
  ])("refuses %s", async (_what, output, message) => {
    const code = { "job.ts": `import "./lib/one.js"; ${wordCount}`, "lib/one.ts": "Date.now();", "lib/_SUCCESS": "" };
    const folder = project({ ...code, "notes/todo.txt": "keep", "in/_SUCCESS": "" });
    symlinkSync("absent", join(folder, "broken"));
    symlinkSync("in", join(folder, "link"));
    const before = readFolder(folder);
    expect(await howdah(folder, ["run", "job.ts", "in", output, "--overwrite"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
    expect(readFolder(folder)).toEqual(before);
  });
});

test.each([
  [["--help"], 0, /Usage: howdah.*-D <name=value>/s],
  [["run", "--help"], 0, /JOB IN... OUT.*--overwrite/s],
  [["run", "job.ts", "in"], 2, /Give the input and the output folder/],
  [["run", "job.ts", "in", "out", "--overwite"], 2, /Unknown option --overwite/],
  [["run", "job.ts", "-", "out"], 2, /not stdin or stdout/],
  [["example", "nothing", "in", "out"], 2, /no example "nothing".*wordcount/s],
])("howdah %j exits with %i", async (args, expectedStatus, message) => {
  const { status, stdout, stderr } = await howdah(project(), args);
  expect(status).toBe(expectedStatus);
  expect(status === 0 ? stdout : stderr).toMatch(message);
});

describe("bad input gives one error, exit status 1 and no output", () => {
  const mapper = (code) => ({ "job.ts": job(`  mapper(offset, line, context) {\n    ${code}\n  },`) });

  test.each([
    ["a missing input", {}, ["absent"], /The input .*absent does not exist/],
    ["a tolerance for failed tasks", {}, ["in", "-Dmapreduce.map.failures.maxpercent=5"], /howdah.bad.records.max/],
    ["a missing job file", {}, ["in"], /job file absent.ts does not exist/, "absent.ts"],
    ["a syntax error", mapper("const = 1;"), ["in"], /job.ts does not compile.*job.ts:6\n +6 \| const = 1;/s],
    [
      "an error in a folder with brackets",
      { "a (1)/job.ts": job("  mapper() { null.x(); },") },
      ["in"],
      /\n +5 \| mapper/,
      "a (1)/job.ts",
    ],
    ["a missing package", { "job.ts": 'import "absent";' }, ["in"], /Could not resolve "absent".*Install/s],
    ["a misspelt field", { "job.ts": job("  reduce: sum,") }, ["in"], /`reduce` is not one of .*reducer.*job.ts:2/s],
    [
      "invalid bytes",
      { "in/a.txt": Buffer.from("ok\n\xff\n", "latin1") },
      ["in"],
      /howdah.input.encoding.*a.txt, at offset 3/s,
    ],
    ["a truncated gzip", { "in/b.gz": gzipSync("a b c\n".repeat(99)).subarray(0, -9) }, ["in"], /b.gz/],
    [
      "a line over the limit",
      { "in/a.txt": "x".repeat(2000) },
      ["in", "-Dhowdah.record.max.bytes=1k"],
      /howdah.record.max.bytes/,
    ],
    ["a written record over the limit", mapper('context.write("x".repeat(2 ** 26), 1);'), ["in"], /limit is 64 MB/],
    ["a wrong type", mapper('context.write(line, "1");'), ["in"], /t.int takes a whole number, but got '1'.*job.ts:6/s],
    ["a number out of range", mapper("context.write(line, 2 ** 31);"), ["in"], /out of the range of t.int. Use t.long/],
    ["process.exit", mapper("process.exit(0);"), ["in"], /process.exit\(0\).*Throw an error.*job.ts:6/s],
    [
      "a combiner that changes its key",
      {
        "job.ts": wordCount.replace(
          "reducer:",
          "combiner: (key, values, context) => context.write(`${key}!`, 1), reducer:",
        ),
      },
      ["in"],
      /changed its key from 'b' to 'b!'/,
    ],
  ])("%s", async (_what, files, args, message, file = "job.ts") => {
    const folder = project(files);
    const before = readdirSync(folder);
    const { status, stderr } = await howdah(folder, ["run", file, ...args, "out"]);
    expect(stderr).toMatch(message);
    expect(stderr.match(/^error: /gm)).toHaveLength(1);
    expect(status).toBe(1);
    expect(readdirSync(folder)).toEqual(before);
  });

  // Root may write anywhere.
  test.skipIf(process.getuid?.() === 0)("an output in a read-only folder", async () => {
    const folder = project({ "locked/": "" });
    chmodSync(join(folder, "locked"), 0o555);
    expect((await howdah(folder, ["run", "job.ts", "in", "locked/out"])).stderr).toMatch(/may not write to/);
  });

  test("an existing output", async () => {
    const folder = project({ "out/part-r-00000": "old" });
    const { status, stderr } = await howdah(folder, ["run", "job.ts", "in", "out"]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/already exists.*--overwrite/) });
    expect(readFolder(join(folder, "out"))).toEqual({ "part-r-00000": "old" });
  });

  test("the user's exception, with its line, file, offset, record and attempt in that order", async () => {
    const folder = project(mapper('if (offset > 0) throw new RangeError("no good");'));
    const { stderr } = await howdah(folder, ["run", "job.ts", "in", "out"]);
    expect(
      stderr
        .slice(stderr.indexOf("error:"))
        .replaceAll(folder, "")
        .replace(/local\d+/, ""),
    ).toBe(
      [
        "error: RangeError: no good",
        "    at mapper (/job.ts:6:27)",
        '      6 | if (offset > 0) throw new RangeError("no good");',
        "  input:   /in/a.txt, at offset 4",
        "  record:  'b'",
        "  attempt: attempt__0001_m_000000_3",
        "",
      ].join("\n"),
    );
    expect(existsSync(join(folder, "out"))).toBe(false);
  });
});
