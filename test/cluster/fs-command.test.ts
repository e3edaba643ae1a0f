import { writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { expect, test } from "vitest";
import { parsePath } from "../../src/fs/path.js";
import { howdah } from "../support/cli.js";
import { folderWith, readFolder } from "../support/files.js";
import { vectorPath } from "../support/vectors.js";
import { hadoop, hdfsFolder } from "./support.js";

async function fs(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = await howdah(cwd, ["fs", ...args]);
  expect(status, stderr).toBe(0);
  return stdout;
}

test("a folder goes to HDFS and comes back the same", async () => {
  const remote = parsePath((await hdfsFolder()).folder).pathname;
  const files = { "a+b %": "one\n", "sub/数据": "two\n", "sub/empty": "" };
  const local = folderWith(files);
  const back = folderWith();
  await fs(local, "put", ".", `${remote}/in`);
  await fs(local, "mv", `${remote}/in`, `${remote}/moved`);
  expect(await fs(local, "du", remote)).toBe(`8  ${remote}/moved\n`);
  expect(await fs(local, "ls", "-C", `${remote}/m*`)).toBe(`${remote}/moved/a+b %\n${remote}/moved/sub\n`);
  await fs(back, "get", `${remote}/moved/*`, ".");
  expect(readFolder(back)).toEqual(files);
  await fs(local, "rm", "-r", `${remote}/moved`);
  expect(await fs(local, "ls", remote)).toBe("");
});

test("text prints what Hadoop's own -text prints", async () => {
  const { folder } = await hdfsFolder();
  const names = ["block-gzip.seq", "null-values-record.seq", "small.txt.bz2"];
  await fs(vectorPath("files"), "put", ...names, folder);
  expect(await fs(".", "text", `${folder}/*`)).toBe(await hadoop("fs", "-text", `${folder}/*`));
});

test("rm keeps what it removes where the cluster has a trash", async () => {
  const remote = parsePath((await hdfsFolder()).folder).pathname;
  const local = folderWith();
  for (const content of ["first", "second"]) {
    writeFileSync(`${local}/file`, content);
    await fs(local, "put", "file", remote);
    await fs(local, "rm", "-D", "fs.trash.interval=60", `${remote}/file`);
  }
  expect(await fs(local, "cat", `/user/${userInfo().username}/.Trash/Current${remote}/file*`)).toBe("firstsecond");
});

test("a denied put gives one line that names the file and the cure", async () => {
  const { status, stderr } = await howdah(folderWith({ file: "x" }), ["fs", "put", "file", "/"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: Cannot write hdfs:\/\/localhost:8020\/file: Permission denied.*Ask the owner.*\n$/);
});

test("a job on this machine reads and writes HDFS", async () => {
  const { folder } = await hdfsFolder();
  const local = folderWith({ "in/text": "b a\nb\n" });
  await fs(local, "put", "in", folder);
  const run = await howdah(local, ["example", "wordcount", "-jt", "local", `${folder}/in`, `${folder}/out`]);
  expect(run.status, run.stderr).toBe(0);
  expect(await fs(local, "cat", `${folder}/out/_SUCCESS`, `${folder}/out/part-*`)).toBe("a\t1\nb\t2\n");
});
