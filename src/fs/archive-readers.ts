// Lists the entries of a zip or tar file, and streams their contents. archives.ts judges and writes them.
import { isUtf8 } from "node:buffer";
import { constants, createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { ReadEntry } from "tar";
import type { Entry, ZipFile } from "yauzl";
import { MB } from "../base/display.js";

export interface ArchiveEntry {
  /** As the archive spells it: nothing has checked it. */
  readonly name: string;
  readonly kind: "file" | "folder" | "symlink" | "hardlink" | "other";
  readonly mode: number;
  /** The contents are exactly this long, or the reader throws. */
  readonly size: number;
  readonly linkTarget: string;
}

/** Receives each entry. What it returns, if anything, receives that entry's contents. */
export type EntryHandler = (entry: ArchiveEntry) => ((chunk: Buffer) => void) | undefined;

export const MAX_PATH_LENGTH = 4096;

export async function readZip(path: string, handle: EntryHandler): Promise<void> {
  const { openPromise, getFileNameLowLevel } = await import("yauzl");
  const zip = await openPromise(path, { decodeStrings: false });
  for await (const entry of zip.eachEntry()) {
    // Java takes every name as UTF-8, and macOS writes such names without saying so.
    const flags = entry.generalPurposeBitFlag | (isUtf8(entry.fileNameRaw) ? 0x800 : 0);
    const name = getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
    if (entry.isEncrypted()) throw new Error(`${name} needs a password`);
    const unixMode = entry.externalFileAttributes >>> 16;
    const isLink = (unixMode & constants.S_IFMT) === constants.S_IFLNK;
    if (isLink && entry.uncompressedSize > MAX_PATH_LENGTH) throw new Error(`the target of ${name} is too long`);
    const kind = isLink ? "symlink" : name.endsWith("/") ? "folder" : "file";
    const linkTarget = isLink ? String(await buffer(checkedContents(zip, entry, name))) : "";
    const mode = unixMode || (kind === "folder" ? 0o755 : 0o644);
    const write = handle({ name, kind, mode, size: entry.uncompressedSize, linkTarget });
    if (kind === "file") for await (const chunk of checkedContents(zip, entry, name)) write?.(chunk);
  }
}

/** yauzl checks an entry's length, but not its checksum. */
async function* checkedContents(zip: ZipFile, entry: Entry, name: string): AsyncGenerator<Buffer> {
  const { crc32 } = process.getBuiltinModule("node:zlib");
  let checksum = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw new Error(`${name} fails its checksum`);
}

const TAR_KINDS: Partial<Record<ReadEntry["type"], ArchiveEntry["kind"]>> = {
  File: "file",
  OldFile: "file",
  ContiguousFile: "file",
  Directory: "folder",
  SymbolicLink: "symlink",
  Link: "hardlink",
};

/** Tar pads its end with zeros, by 10 KB as a rule. */
const MAX_PADDING = 16 * MB;

export async function readTar(path: string, handle: EntryHandler): Promise<void> {
  const { Parser } = await import("tar/parse");
  // The parser does all its work inside write(), so what a listener throws comes out of that call.
  const parser = new Parser({ strict: true });
  let ended = false;
  const onEntry = (entry: ReadEntry): void => {
    // A sparse file in the pax format poses as a plain one under this name, with a map in place of its contents.
    const kind = /GNUSparseFile\.\d+\//.test(entry.path) ? undefined : TAR_KINDS[entry.type];
    const { path: name, mode = 0o644, size, linkpath: linkTarget = "" } = entry;
    const write = handle({ name, kind: kind ?? "other", mode, size, linkTarget });
    if (write) entry.on("data", write);
    entry.resume();
  };
  parser.on("entry", onEntry).on("ignoredEntry", onEntry);
  parser.on("eof", () => {
    ended = true;
  });
  let padding = 0;
  // Reading goes on past the last entry, because gzip's checksum comes after it.
  for await (const chunk of await tarBytes(path)) {
    if (ended) padding += chunk.length;
    else parser.write(chunk);
    if (padding > MAX_PADDING) throw new Error("it goes on after its end marker");
  }
  if (!ended) throw new Error("it is cut short, or is not a tar file");
}

/** The first bytes decide, since browsers decompress a download and leave ".gz" in its name. */
async function tarBytes(path: string): Promise<AsyncIterable<Buffer>> {
  const isGzip = (await buffer(createReadStream(path, { end: 1 }))).toString("hex") === "1f8b";
  const file = createReadStream(path);
  // An error in either stream reaches the reader of the last, so the callback has nothing to do.
  return isGzip ? pipeline(file, process.getBuiltinModule("node:zlib").createGunzip(), () => {}) : file;
}
