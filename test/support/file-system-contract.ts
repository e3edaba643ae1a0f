// The behaviour that every FileSystem shares. Call it inside a `describe`.
import { randomBytes } from "node:crypto";
import { buffer, text } from "node:stream/consumers";
import { expect, test } from "vitest";
import type { FileSystem } from "../../src/fs/file-system.js";
import { baseName } from "../../src/fs/path.js";

/** `setUp` runs inside each test, and gives a file system and the qualified path of an empty folder on it. */
export function fileSystemContract(setUp: () => Promise<{ fs: FileSystem; folder: string }>) {
  const bytes = (content: string) => [Buffer.from(content)];

  test("writes a file and its parents, and describes it", async () => {
    const { fs, folder } = await setUp();
    await fs.write(`${folder}/a/b/file`, [Buffer.from("one "), Buffer.from("two")], { mode: 0o640 });
    const file = await fs.stat(`${folder}/a/b/file`);
    expect(file).toMatchObject({ path: `${folder}/a/b/file`, isDirectory: false, length: 7, mode: 0o640 });
    expect(file!.blockSize).toBeGreaterThan(0);
    expect(Math.abs(file!.modificationTime - Date.now())).toBeLessThan(600_000);
    expect(await fs.stat(`${folder}/a`)).toMatchObject({ isDirectory: true, length: 0 });
    expect(await text(fs.read(file!.path))).toBe("one two");
  });

  test("has no status for a missing path, and cannot read or list it", async () => {
    const { fs, folder } = await setUp();
    await fs.write(`${folder}/file`, []);
    expect(await fs.stat(`${folder}/absent`)).toBeUndefined();
    expect(await fs.stat(`${folder}/file/below`)).toBeUndefined();
    await expect(text(fs.read(`${folder}/absent`))).rejects.toThrow("absent");
    await expect(fs.list(`${folder}/absent`)).rejects.toThrow("absent");
  });

  test("reads any range, and may be stopped early", async () => {
    const { fs, folder } = await setUp();
    const path = `${folder}/file`;
    const content = randomBytes(700_000);
    await fs.write(path, [content]);
    for await (const _ of fs.read(path)) break;
    for (const [start, end] of [[0], [5, 5], [1, 300_001], [699_999], [600_000, 900_000], [700_000]]) {
      expect((await buffer(fs.read(path, start, end))).equals(content.subarray(start, end))).toBe(true);
    }
  });

  test("replaces a file only when asked", async () => {
    const { fs, folder } = await setUp();
    const path = `${folder}/file`;
    await fs.write(path, bytes("the first"));
    await expect(fs.write(path, bytes("second"))).rejects.toThrow(/exists/);
    expect(await text(fs.read(path))).toBe("the first");
    await fs.write(path, bytes("second"), { overwrite: true });
    expect(await text(fs.read(path))).toBe("second");
  });

  test("fails a write whose source fails", async () => {
    const { fs, folder } = await setUp();
    async function* source() {
      yield Buffer.from("start");
      throw new Error("the source broke");
    }
    await expect(fs.write(`${folder}/file`, source())).rejects.toThrow("the source broke");
  });

  test("lists odd names as they are, in UTF-8 order", async () => {
    const { fs, folder } = await setUp();
    const names = [".hidden", "50%20", "B", "[x]*", "_a", "a b", "a#1?x=y&z", "a+b;c", "数据", "～", "😀"];
    for (const name of names.toReversed()) await fs.write(`${folder}/${name}`, bytes(name));
    const entries = await fs.list(folder);
    expect(entries.map((entry) => entry.path)).toEqual(names.map((name) => `${folder}/${name}`));
    for (const { path } of entries) expect(await text(fs.read(path))).toBe(baseName(path));
  });

  test("makes folders, again and again", async () => {
    const { fs, folder } = await setUp();
    await fs.mkdirs(`${folder}/a/b`, 0o700);
    await fs.mkdirs(`${folder}/a/b`);
    expect(await fs.list(`${folder}/a`)).toMatchObject([{ isDirectory: true, mode: 0o700 }]);
    expect(await fs.list(`${folder}/a/b`)).toEqual([]);
  });

  test("renames, but never onto or into what exists", async () => {
    const { fs, folder } = await setUp();
    await fs.write(`${folder}/from/file`, bytes("kept"));
    await fs.mkdirs(`${folder}/taken`);
    await expect(fs.rename(`${folder}/from`, `${folder}/taken`)).rejects.toThrow(/exists/);
    await expect(fs.rename(`${folder}/absent`, `${folder}/to`)).rejects.toThrow("absent");
    await fs.rename(`${folder}/from`, `${folder}/to`);
    expect(await fs.stat(`${folder}/from`)).toBeUndefined();
    expect(await text(fs.read(`${folder}/to/file`))).toBe("kept");
  });

  test("deletes a whole folder, and a missing one", async () => {
    const { fs, folder } = await setUp();
    await fs.write(`${folder}/a/b/file`, bytes("x"));
    await fs.delete(`${folder}/a`);
    await fs.delete(`${folder}/a`);
    expect(await fs.list(folder)).toEqual([]);
  });
}
