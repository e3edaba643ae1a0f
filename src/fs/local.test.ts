import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { fileSystemContract } from "../../test/support/file-system-contract.js";
import { folderWith } from "../../test/support/files.js";
import { LocalFileSystem } from "./local.js";

const fs = new LocalFileSystem(1024);

describe("the contract", () => fileSystemContract(async () => ({ fs, folder: folderWith() })));

test("follows links, and lists a broken one so that reading it fails", async () => {
  const folder = folderWith({ "data/file": "abc" });
  symlinkSync("data", `${folder}/link`);
  symlinkSync("gone", `${folder}/broken`);
  expect(await fs.stat(`${folder}/link/file`)).toMatchObject({ length: 3 });
  expect((await fs.list(folder)).map((entry) => entry.isDirectory)).toEqual([false, true, true]);
  await expect(text(fs.read(`${folder}/broken`))).rejects.toThrow("broken");
});

test("does not read a pipe as an empty file", async () => {
  const pipe = `${folderWith()}/pipe`;
  execFileSync("mkfifo", [pipe]);
  await expect(text(fs.read(pipe, 0, 0))).rejects.toThrow("pipe or device");
});

test.runIf(process.platform === "linux")("does not pass over a name that is not UTF-8", async () => {
  const folder = folderWith();
  writeFileSync(Buffer.from(`${folder}/caf\xe9`, "latin1"), "x");
  await expect(fs.list(folder)).rejects.toThrow("not UTF-8");
});
