import { randomBytes } from "node:crypto";
import { buffer, text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { Configuration } from "../../src/conf/configuration.js";
import { fileSystemFor } from "../../src/fs/index.js";
import { parsePath } from "../../src/fs/path.js";
import { delegationTokens } from "../../src/fs/webhdfs/delegation.js";
import { chunksOf } from "../support/chunks.js";
import { fileSystemContract } from "../support/file-system-contract.js";
import { folderWith } from "../support/files.js";
import { daemon, hadoop, hadoopAsSuperuser, hdfsFolder } from "./support.js";

const MB = 1024 * 1024;

describe("hdfs://", () => fileSystemContract(() => hdfsFolder()));

test("webhdfs:// reaches the same files with no site files", async () => {
  const { fs, folder } = await hdfsFolder();
  await fs.write(`${folder}/file`, [Buffer.from("same")]);
  const path = `webhdfs://localhost:9870${parsePath(folder).pathname}/file`;
  expect(await text((await fileSystemFor(path, new Configuration(false))).read(path))).toBe("same");
});

test("awkward names are the names that Hadoop's own client sees, also after a move", async () => {
  const { fs, folder } = await hdfsFolder();
  const names = ["100%", "a b", "a%2Bb", "a%2Fb", "a&op=DELETE", "a+b", "a;b=c", "a\\b", "q?#", "{x}", "数据 é"];
  for (const name of names) {
    await fs.write(`${folder}/old ${name}/${name}`, [Buffer.from(name)]);
    await fs.rename(`${folder}/old ${name}/${name}`, `${folder}/${name}`);
    await fs.delete(`${folder}/old ${name}`);
    expect(await text(fs.read(`${folder}/${name}`))).toBe(name);
  }
  const seenByJava = (await hadoop("fs", "-ls", "-C", folder)).trimEnd().split("\n");
  expect(seenByJava.sort()).toEqual(names.map((name) => `${folder}/${name}`).sort());
});

test("refuses a name that HDFS cannot hold", async () => {
  const { fs, folder } = await hdfsFolder();
  await expect(fs.write(`${folder}/12:30.log`, [])).rejects.toThrow(/may not hold a colon/);
  await expect(fs.mkdirs(`${folder}/12:30`)).rejects.toThrow(/may not hold a colon/);
});

test("lists a folder that takes several pages", async () => {
  const { conf, fs, folder } = await hdfsFolder();
  const length = 2 * conf.getInt("dfs.ls.limit", 1000) + 50;
  const paths = Array.from({ length }, (_, index) => `${folder}/a+ %${String(index).padStart(4, "0")}数`);
  for (const path of paths) await fs.mkdirs(path);
  expect((await fs.list(folder)).map((entry) => entry.path)).toEqual(paths);
});

test("finds the blocks of a file that Hadoop wrote, and reads across them", async () => {
  const { fs, folder } = await hdfsFolder();
  const content = randomBytes(25_000);
  await hadoop("fs", "-Ddfs.blocksize=1024", "-put", `${folderWith({ file: content })}/file`, folder);
  const blocks = await fs.blockLocations((await fs.stat(`${folder}/file`))!);
  expect(blocks).toHaveLength(25);
  expect(blocks.at(-1)).toEqual({ offset: 24_576, length: 424, hosts: ["localhost"] });
  expect(await buffer(fs.read(`${folder}/file`, 1000, 5000))).toEqual(content.subarray(1000, 5000));
});

test("says who was denied what, even when the refusal cuts an upload off", async () => {
  const { fs, folder } = await hdfsFolder();
  await fs.write(`${folder}/sealed`, [Buffer.from("x")], { mode: 0o200 });
  await fs.mkdirs(`${folder}/read-only`, 0o555);
  const denied = { code: "EACCES", message: expect.stringMatching(/Permission denied: user=.*Ask the owner/) };
  await expect(text(fs.read(`${folder}/sealed`))).rejects.toMatchObject(denied);
  await expect(fs.mkdirs(`${folder}/read-only/a`)).rejects.toMatchObject(denied);
  for (const size of [1, ...Array(10).fill(32 * MB)]) {
    await expect(fs.write(`${folder}/read-only/a`, chunksOf(Buffer.alloc(size)))).rejects.toMatchObject(denied);
  }
});

test("names the quota that a write exceeds", async () => {
  const { fs, folder } = await hdfsFolder();
  await hadoopAsSuperuser("dfsadmin", "-setSpaceQuota", "1m", folder);
  await expect(fs.write(`${folder}/small`, [Buffer.from("x")])).rejects.toThrow(/quota/);
  await expect(fs.write(`${folder}/large`, chunksOf(Buffer.alloc(32 * MB)))).rejects.toThrow(/quota/);
});

test("says so when a path names the RPC port", async () => {
  const path = "webhdfs://localhost:8020/tmp";
  const fs = await fileSystemFor(path, new Configuration());
  await expect(fs.stat(path)).rejects.toThrow(/not its RPC port/);
});

test("needs no delegation token without Kerberos", async () => {
  const { conf, folder } = await hdfsFolder();
  expect(await delegationTokens([folder], "yarn", conf)).toEqual([]);
});

test("a read goes on from where it was when its DataNode crashes and comes back", async () => {
  const { fs, folder } = await hdfsFolder({ "howdah.http.retry-time": "120s" });
  const content = randomBytes(64 * MB);
  await fs.write(`${folder}/file`, chunksOf(content, MB));
  const chunks = [];
  let restart;
  for await (const chunk of fs.read(`${folder}/file`)) {
    if (chunks.push(chunk) > 1) continue;
    await daemon("kill", "dn");
    restart = daemon("start", "dn");
  }
  await restart;
  expect(Buffer.concat(chunks).equals(content)).toBe(true);
});
