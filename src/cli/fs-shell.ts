// The `howdah fs` commands that list, make, move and remove. Each checks all its paths before it changes anything.
import { formatBytes } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { printMessage } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { fileSystemFor } from "../fs/index.js";
import { contains, isLocal, parentPath, qualify, rootPath } from "../fs/path.js";
import { WebHdfs } from "../fs/webhdfs/webhdfs.js";
import { children, destinations, type Found, find, shown, tree } from "./fs-paths.js";

type Flags<Name extends string> = Readonly<Partial<Record<Name, boolean>>>;

export async function ls(
  patterns: string[],
  { recursive, directory, pathsOnly, human }: Flags<"recursive" | "directory" | "pathsOnly" | "human">,
  conf: Configuration,
): Promise<void> {
  const entries: Found[] = [];
  for (const entry of await entriesOf(patterns, !directory, conf)) {
    if (recursive && !directory) for await (const below of tree(entry)) entries.push(below);
    else entries.push(entry);
  }
  const details = (entry: Found): string[] => [permissions(entry), entry.owner, size(entry.length, human), time(entry)];
  printTable(entries.map((entry) => [...(pathsOnly ? [] : details(entry)), shown(entry.path, conf)]));
}

export async function du(
  patterns: string[],
  { summary, human }: Flags<"summary" | "human">,
  conf: Configuration,
): Promise<void> {
  const rows: string[][] = [];
  for (const entry of await entriesOf(patterns, !summary, conf)) {
    rows.push([size(await totalLength(entry), human), shown(entry.path, conf)]);
  }
  printTable(rows);
}

export async function mkdir(folders: string[], { parents }: Flags<"parents">, conf: Configuration): Promise<void> {
  for (const path of folders.map((folder) => qualify(folder, conf))) {
    const fs = await fileSystemFor(path, conf);
    const existing = await fs.stat(path);
    if (existing && !(parents && existing.isDirectory)) throw exists(path);
    if (!parents && !(await fs.stat(parentPath(path)))) {
      throw new HowdahError("ENOENT", `${parentPath(path)} does not exist. Add -p to make it too.`);
    }
    await fs.mkdirs(path);
  }
}

export async function mv(patterns: string[], target: string, conf: Configuration): Promise<void> {
  const moves = await destinations(await find(patterns, conf), target, conf);
  for (const [to, { fs, path }] of moves) {
    if (rootPath(to) !== rootPath(path)) {
      throw new HowdahError("EXDEV", `${path} and ${to} are on different file systems. Use put or get, then rm.`);
    }
    if (await fs.stat(to)) throw exists(to);
    if (!(await fs.stat(parentPath(to))))
      throw new HowdahError("ENOENT", `${parentPath(to)} does not exist. Make it first.`);
  }
  for (const [to, { fs, path }] of moves) await fs.rename(path, to);
}

export async function rm(
  patterns: string[],
  { recursive, force, skipTrash }: Flags<"recursive" | "force" | "skipTrash">,
  conf: Configuration,
): Promise<void> {
  const entries = await find(patterns, conf, force);
  for (const { path, isDirectory } of entries) {
    if (isDirectory && !recursive)
      throw new HowdahError("EISDIR", `${path} is a folder. Add -r to remove it and all it holds.`);
    if (contains(path, isLocal(path) ? process.cwd() : rootPath(path))) {
      throw new HowdahError(
        "INVALID_PATH",
        `${path} is a root, or holds the working folder. Name what is in it instead.`,
      );
    }
  }
  for (const { fs, path } of entries) {
    const inTrash = !skipTrash && fs instanceof WebHdfs && (await fs.moveToTrash(path));
    if (inTrash) printMessage(`Moved ${shown(path, conf)} to the trash, at ${shown(inTrash, conf)}\n`);
    else await fs.delete(path);
  }
}

function exists(path: string): HowdahError {
  return new HowdahError("EEXIST", `${path} exists. Remove it, or choose another name.`);
}

/** What the patterns match, or the working folder. With `inside`, each folder gives way to what it holds. */
async function entriesOf(patterns: string[], inside: boolean, conf: Configuration): Promise<Found[]> {
  const entries: Found[][] = [];
  for (const match of await find(patterns.length > 0 ? patterns : ["."], conf)) {
    entries.push(inside && match.isDirectory ? await children(match) : [match]);
  }
  return entries.flat();
}

async function totalLength(entry: Found): Promise<number> {
  if (entry.isDirectory && entry.fs instanceof WebHdfs) return entry.fs.totalLength(entry.path);
  let total = 0;
  for await (const { length } of tree(entry)) total += length;
  return total;
}

function size(bytes: number, human: boolean | undefined): string {
  return human ? formatBytes(bytes) : String(bytes);
}

function permissions({ isDirectory, mode }: Found): string {
  const letters = [..."rwxrwxrwx"].map((letter, index) => (mode & (0o400 >> index) ? letter : "-"));
  if (mode & 0o1000) letters[8] = mode & 1 ? "t" : "T";
  return (isDirectory ? "d" : "-") + letters.join("");
}

/** Local time, as 2024-03-09 17:05. */
function time({ modificationTime }: Found): string {
  const shifted = modificationTime - new Date(modificationTime).getTimezoneOffset() * 60_000;
  return new Date(shifted).toISOString().slice(0, 16).replace("T", " ");
}

/** Aligns every column but the last to the right. */
function printTable(rows: string[][]): void {
  const widths = rows[0]
    ?.slice(0, -1)
    .map((_, column) => rows.reduce((max, row) => Math.max(max, row[column]!.length), 0));
  const lines = rows.map((row) => `${row.map((cell, column) => cell.padStart(widths?.[column] ?? 0)).join("  ")}\n`);
  process.stdout.write(lines.join(""));
}
