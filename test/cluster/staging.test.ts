// Staging and the distributed cache on a real cluster.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { create } from "tar";
import { expect, test } from "vitest";
import { checkSideFiles, stageSideFiles } from "../../src/job/side-files.js";
import { makeStagingArea, Staging } from "../../src/job/staging.js";
import { howdah } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { hadoop, hadoopAsSuperuser, hdfsFolder } from "./support.js";

test("local side files are uploaded with their replication, and those on HDFS stay where they are", async () => {
  const { conf, fs, folder } = await hdfsFolder();
  await fs.write(`${folder}/there`, [Buffer.from("there")]);
  conf.set("tmpfiles", `file:${folderWith({ here: "here" })}/here,${folder}/there#link`);
  const area = await makeStagingArea(folder, conf);
  const staging = await Staging.create(area.path, "job_1_0001", conf, new AbortController().signal);
  expect(await stageSideFiles(await checkSideFiles(conf), staging, false)).toEqual([
    { name: "here", kind: "file", path: `${staging.folder}/files/here` },
    { name: "link", kind: "file", path: `${folder}/there` },
  ]);
  const stats = await hadoop("fs", "-stat", "%a %r", area.path, staging.folder, `${staging.folder}/files/here`);
  expect(stats).toBe("700 0\n700 0\n644 10\n");

  await hadoopAsSuperuser("fs", "-chown", "somebody", area.path);
  await expect(makeStagingArea(folder, conf)).rejects.toThrow(`${area.path} belongs to somebody`);
});

test("a local job takes files and archives from HDFS, and refuses bad ones", async () => {
  const { fs, folder } = await hdfsFolder();
  const local = folderWith({
    in: "line\n",
    leaf: "packed",
    "job.ts": `import { readFileSync as read } from "node:fs"; import { defineJob, t } from "howdah";
      export default defineJob({ key: t.text, value: t.null, mapper(_, line, context) {
        context.write(read(context.cacheFile("side")) + " " + read(context.cacheFile("a") + "/leaf"), null); } });`,
  });
  create({ sync: true, gzip: true, cwd: local, file: join(local, "a.tgz") }, ["leaf"]);
  await fs.write(`${folder}/a.tgz`, [readFileSync(join(local, "a.tgz"))]);
  await fs.write(`${folder}/bad.tgz`, [Buffer.from("no archive")]);
  await fs.write(`${folder}/side`, [Buffer.from("plain")]);
  const run = (archive) =>
    howdah(local, [
      ...["run", "job.ts", "-jt", "local", "-files", `${folder}/side`, "-archives", `${folder}/${archive}#a`],
      ...[`file:${local}/in`, `file:${local}/out`],
    ]);
  expect((await run("bad.tgz")).stderr).toContain(`${folder}/bad.tgz cannot be unpacked`);
  expect((await run("absent.tgz")).stderr).toContain(`${folder}/absent.tgz, which does not exist`);
  expect((await run("a.tgz")).status).toBe(0);
  expect(readFileSync(join(local, "out/part-r-00000"), "utf8")).toBe("plain packed\n");
});

test("resources, side files, a folder, an archive and a package with its dependencies reach YARN's tasks", async () => {
  const { fs, folder } = await hdfsFolder();
  const local = folderWith({
    "job.ts": `import { readFileSync as read } from "node:fs"; import { defineJob, t } from "howdah";
      import whole from "whole";
      export default defineJob({ key: t.text, value: t.null, mapper(_, line, context) {
        const cached = [["side", ""], ["tree", "/leaf"], ["a", "/tree/leaf"], ["remote", ""]]
          .map(([name, rest]) => read(context.cacheFile(name) + rest));
        context.write([read(new URL("./own.txt", import.meta.url)), whole, cached].join(), null); } });`,
    "own.txt": "resource",
    side: "side",
    "tree/leaf": "leaf",
    "node_modules/whole/package.json": '{"name":"whole","dependencies":{"helper":"1"}}',
    "node_modules/whole/index.js": 'module.exports = require(["helper"].join());',
    "node_modules/helper/package.json": '{"name":"helper","dependencies":{"whole":"1"}}',
    "node_modules/helper/index.js": 'module.exports = "helper";',
  });
  create({ sync: true, gzip: true, cwd: local, file: join(local, "a.tgz") }, ["tree"]);
  await fs.write(`${folder}/in`, [Buffer.from("line")]);
  const args = [
    ...["run", "job.ts", "-D", "mapreduce.job.reduces=0", `${folder}/in`, `${folder}/out`],
    ...["-files", `side,tree,${folder}/in#remote`, "-archives", "a.tgz#a"],
  ];
  expect(await howdah(local, args)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("add -libjars node_modules/whole"),
  });
  const { status, stderr } = await howdah(local, [...args, "-libjars", "node_modules/whole"]);
  expect(status, stderr).toBe(0);
  expect(await text(fs.read(`${folder}/out/part-m-00000`))).toBe("resource,helper,side,leaf,leaf,line\n");
});
