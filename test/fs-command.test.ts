import { chmodSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { howdah, startHowdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";
import { vectorPath } from "./support/vectors.js";

const TREE = { "a/one": "1", "a/deep/two": "22", "b 数": "333" };

const fs = (cwd: string, ...args: string[]) => howdah(cwd, ["fs", ...args], { TZ: "Asia/Tokyo" });

test("ls shows details, under either spelling", async () => {
  const folder = folderWith({ big: "x".repeat(2048) });
  chmodSync(`${folder}/big`, 0o640);
  utimesSync(`${folder}/big`, 0, 0);
  expect((await fs(folder, "ls")).stdout).toMatch(/^-rw-r----- {2}\d+ {2}2048 {2}1970-01-01 09:00 {2}\/.*\/big\n$/);
  expect((await fs(folder, "-ls", "-h", "b*")).stdout).toContain(" 2 KB ");
});

test("ls -R and du go through folders", async () => {
  const folder = folderWith(TREE);
  const relative = async (...args: string[]) => (await fs(folder, ...args)).stdout.replaceAll(`${folder}/`, "");
  expect(await relative("ls", "-R", "-C")).toBe("a\na/deep\na/deep/two\na/one\nb 数\n");
  expect(await relative("du")).toBe("3  a\n3  b 数\n");
  expect(await relative("du", "-s", "a")).toBe("3  a\n");
});

test("cat prints bytes, and text decompresses", async () => {
  const folder = folderWith({ "1": "plain\n", "2.gz": gzipSync("named\n"), "3": gzipSync("unnamed\n"), "4": "" });
  expect((await fs(folder, "cat", "1", "4", "1")).stdout).toBe("plain\nplain\n");
  expect((await fs(folder, "text", "*")).stdout).toBe("plain\nnamed\nunnamed\n");
});

test("text fails on a damaged file", async () => {
  const { status, stderr } = await fs(".", "text", vectorPath("files/bad-checksum.txt.gz"));
  expect(status).toBe(1);
  expect(stderr).toContain("bad-checksum.txt.gz as gzip");
});

test("text prints a SequenceFile's records", async () => {
  const { stdout } = await fs(".", "text", vectorPath("files/block-gzip.seq"));
  expect(stdout).toMatch(/^1016\ta 作业 a river river value\n112311818\t/);
});

test("put and get copy folders, and replace files only with -f", async () => {
  const folder = folderWith({ ...TREE, "to/a/one": "old", "a/empty/": "" });
  const refused = await fs(folder, "put", "b 数", "a", "to");
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("to/a/one exists. Add -f") });
  expect(readFolder(`${folder}/to`)).toEqual({ "a/one": "old" });
  await fs(folder, "get", "-f", "b 数", "a", "to");
  expect(readFolder(`${folder}/to`)).toEqual(TREE);
  expect(readdirSync(`${folder}/to/a/empty`)).toEqual([]);
});

test("a copy that fails or is interrupted leaves the old file and nothing else", async () => {
  const folder = folderWith({ "from/a": "1", "to/file": "old" });
  symlinkSync("absent", `${folder}/from/broken`);
  expect((await fs(folder, "getmerge", "-f", "from", "to/file")).status).toBe(1);

  const { child, ended } = startHowdah(folder, ["fs", "put", "-f", "-", "to/file"]);
  child.stdin.write("half");
  while (readdirSync(`${folder}/to`).length < 2) await setTimeout(20);
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);
  expect(readFolder(`${folder}/to`)).toEqual({ file: "old" });
});

test("a long copy shows its progress", async () => {
  const folder = folderWith();
  const { child, ended } = startHowdah(folder, ["fs", "put", "-", "file"]);
  child.stdin.write("slow");
  child.stderr.once("readable", () => child.stdin.end(" input"));
  expect(await ended).toMatchObject({ status: 0, stderr: expect.stringMatching(/^Copied 4 B, /) });
  expect(readFolder(folder)).toEqual({ file: "slow input" });
});

test("getmerge joins a job's parts in order, without its hidden files", async () => {
  const folder = folderWith({ "out/part-1": "b", "out/part-0": "a", "out/_SUCCESS": "x", "out/.part-0.crc": "x" });
  await fs(folder, "-getmerge", "-nl", "out", "merged");
  expect(readFolder(folder).merged).toBe("a\nb\n");
});

test("mkdir, mv and rm", async () => {
  const folder = folderWith(TREE);
  await fs(folder, "mkdir", "-p", "x/y", "a");
  await fs(folder, "mv", "a/*", "x/y");
  await fs(folder, "-rm", "-R", "-f", "-skipTrash", "x/y/deep", "a", "absent");
  expect(readFolder(folder)).toEqual({ "b 数": "333", "x/y/one": "1" });
});

test.each([
  [["rm", "b 数", "absent"], 1, "Nothing is at"],
  [["rm", "b 数", "a"], 1, "Add -r"],
  [["rm", "-r", "."], 1, "holds the working folder"],
  [["mkdir", "x/y"], 1, "Add -p"],
  [["mv", "a/one", "b 数"], 1, "exists"],
  [["mv", "a", "a/deep"], 1, "into itself"],
  [["mv", "a", "webhdfs:///a"], 1, "names no NameNode"],
  [["put", "a/one", "b 数", "new"], 1, "is not a folder"],
  [["cat", "s3a://bucket/key"], 1, "no file system for"],
  [["mv", "a"], 2, "Name a destination"],
])("%j is refused and changes nothing", async (args, status, message) => {
  const folder = folderWith(TREE);
  expect(await fs(folder, ...args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(readFolder(folder)).toEqual(TREE);
});
