import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";
import { Header } from "tar";
import { describe, expect, test } from "vitest";
import { folderWith, readFolder } from "../../test/support/files.js";
import { Configuration } from "../conf/configuration.js";
import { checkArchive, unpackArchive } from "./archives.js";

// Ordinary tools refuse to write the bad archives, so both formats are laid out here.
function tar(entries) {
  const blocks = entries.flatMap(({ name, text = "", mode = 0o644, symlink, hardlink, type }) => {
    const data = Buffer.from(text);
    const usual = symlink ? "SymbolicLink" : hardlink ? "Link" : name.endsWith("/") ? "Directory" : "File";
    const header = Buffer.alloc(512);
    new Header({ path: name, mode, size: data.length, type: type ?? usual, linkpath: symlink ?? hardlink }).encode(
      header,
    );
    return [header, data, Buffer.alloc(-data.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

function zip(entries) {
  const u16 = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  let body = Buffer.alloc(0);
  const index = [];
  for (const { name, symlink, text = symlink ?? "", mode = 0o644, size, checksum } of entries) {
    const path = Buffer.from(name);
    const packed = deflateRawSync(text);
    const lengths = u32(checksum ?? crc32(text), packed.length, size ?? Buffer.byteLength(text));
    const fields = [u16(20, 0, 8, 0, 33), lengths, u16(path.length, 0)];
    const attributes = (symlink ? 0o120777 : mode) * 0x10000;
    index.push(u32(0x02014b50), u16(0x314), ...fields, u16(0, 0, 0), u32(attributes, body.length), path);
    body = Buffer.concat([body, u32(0x04034b50), ...fields, path, packed]);
  }
  const directory = Buffer.concat(index);
  const end = [u32(0x06054b50), u16(0, 0, entries.length, entries.length), u32(directory.length, body.length), u16(0)];
  return Buffer.concat([body, directory, ...end]);
}

const tgz = (entries) => gzipSync(tar(entries));

function configuration(properties = {}) {
  return Configuration.fromSnapshot(properties);
}

async function unpacked(name, bytes) {
  const folder = folderWith({ [name]: bytes });
  await checkArchive(join(folder, name), configuration());
  expect(readdirSync(folder)).toEqual([name]);
  await unpackArchive(join(folder, name), join(folder, "out"), configuration());
  return join(folder, "out");
}

/** Checking and unpacking must both refuse, and nothing may appear beside the target. */
async function expectRefusal(name, bytes, message, properties = {}) {
  const folder = folderWith({ [name]: bytes });
  const refusal = { name: "HowdahError", message: expect.stringMatching(message) };
  const conf = configuration(properties);
  await expect(checkArchive(join(folder, name), conf)).rejects.toMatchObject(refusal);
  await expect(unpackArchive(join(folder, name), join(folder, "out"), conf)).rejects.toMatchObject(refusal);
  expect(readdirSync(folder).sort()).toEqual([name, "out"].sort());
}

describe.each([
  ["a.zip", zip],
  ["a.JAR", zip],
  ["a.tar", tar],
  ["a.tar.gz", tgz],
  ["a.tgz", tgz],
])("%s", (name, pack) => {
  test("unpacks files, folders, modes and links", async () => {
    const large = Array.from({ length: 40_000 }, (_, i) => i * 7919).join();
    const out = await unpacked(
      name,
      pack([
        { name: "./", mode: 0o755 },
        { name: "bin/run", text: "#!/bin/sh", mode: 0o4755 },
        { name: "bin/data", symlink: "../lib/词典.txt" },
        { name: "lib/", mode: 0o555 },
        { name: "lib/词典.txt", text: large, mode: 0o444 },
        { name: "lib/nothing" },
        { name: "empty/", mode: 0o755 },
      ]),
    );
    expect(readFolder(out)).toEqual({ "bin/run": "#!/bin/sh", "lib/nothing": "", "lib/词典.txt": large });
    expect(statSync(join(out, "bin/run")).mode & 0o7777).toBe(0o755);
    expect(statSync(join(out, "lib/词典.txt")).mode & 0o7777).toBe(0o444);
    expect(readlinkSync(join(out, "bin/data"))).toBe("../lib/词典.txt");
    expect(existsSync(join(out, "empty"))).toBe(true);
  });

  test("unpacks an archive with no entries", async () => {
    expect(readdirSync(await unpacked(name, pack([])))).toEqual([]);
  });

  test.each([
    [[{ name: "../escaped" }], /points outside/],
    [[{ name: "a/../../escaped" }], /points outside/],
    [[{ name: "a/link", symlink: "../../escaped" }], /outside the archive's folder/],
    [[{ name: "link", symlink: "/nowhere" }], /outside the archive's folder/],
    [
      [
        { name: "up", symlink: "here/.." },
        { name: "here", symlink: "." },
      ],
      /outside the archive's folder/,
    ],
    [[{ name: "link", symlink: ".." }, { name: "link/escaped" }], /that is a symlink/],
    [[{ name: "link", symlink: "../escaped" }, { name: "link" }], /appears twice/],
  ])("refuses %j", (entries, message) => expectRefusal(name, pack(entries), message));

  test("refuses an absolute name", async () => {
    const elsewhere = folderWith();
    await expectRefusal(name, pack([{ name: join(elsewhere, "escaped") }]), /points outside/);
    expect(readdirSync(elsewhere)).toEqual([]);
  });

  test("refuses an archive past a limit, and names the property", async () => {
    const bytes = pack([{ name: "a/b/c", text: "0".repeat(1025) }]);
    await expectRefusal(name, bytes, /1 KB.*max-bytes/, { "howdah.cache.archive.max-bytes": "1k" });
    await expectRefusal(name, bytes, /2 items.*max-entries/, { "howdah.cache.archive.max-entries": "2" });
  });

  test("refuses an archive that is cut short, or is something else", async () => {
    const bytes = pack([{ name: "a", text: "some text" }]);
    for (const damaged of [bytes.subarray(0, -4), bytes.subarray(0, bytes.length / 2), "", "<html>".repeat(200)]) {
      await expectRefusal(name, damaged, /cannot be unpacked/);
    }
  });
});

test("a zip entry must match its checksum and its stated size", async () => {
  await expectRefusal("a.zip", zip([{ name: "a", text: "text", checksum: 1 }]), /checksum/);
  await expectRefusal("a.zip", zip([{ name: "a", text: "0".repeat(100_000), size: 10 }]), /too many bytes/);
});

test("a zip from Windows has backslashes and no modes", async () => {
  const out = await unpacked("a.zip", zip([{ name: "a\\b.txt", text: "b", mode: 0 }]));
  expect(statSync(join(out, "a/b.txt")).mode & 0o777).toBe(0o644);
});

test("a tar file may hold hard links and newer copies of a file", async () => {
  const entries = [
    { name: "a", text: "old", mode: 0o444 },
    { name: "b", hardlink: "a" },
    { name: "b", hardlink: "b" },
    { name: "a", text: "new" },
  ];
  expect(readFolder(await unpacked("a.tar", tar(entries)))).toEqual({ a: "new", b: "old" });
});

test("a tar file may hold no hard link to the outside, and no device", async () => {
  await expectRefusal("a.tar", tar([{ name: "b", hardlink: "../a.tar" }]), /points outside/);
  await expectRefusal("a.tar", tar([{ name: "b", hardlink: "absent" }]), /not a file in the archive/);
  await expectRefusal("a.tar", tar([{ name: "pipe", type: "FIFO" }]), /not a plain file/);
});

test("a .tar.gz that the browser has decompressed still unpacks", async () => {
  const out = await unpacked("a.tar.gz", tar([{ name: "a", text: "text" }]));
  expect(readFileSync(join(out, "a"), "utf8")).toBe("text");
});

test("an unknown kind of archive is refused", () => expectRefusal("a.rar", "", /use -files/));
