// From what the user typed after `howdah fs` to the files it means, and back to text.
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import type { FileStatus, FileSystem } from "../fs/file-system.js";
import { glob } from "../fs/glob.js";
import { fileSystemFor } from "../fs/index.js";
import { baseName, contains, joinPath, parsePath, qualify, rootPath, toUri } from "../fs/path.js";
import { oneLine } from "../job/progress-display.js";

export interface Found extends FileStatus {
  readonly fs: FileSystem;
}

/** What the patterns match. Each must match something, so a mistyped one stops the command before it does anything. */
export async function find(patterns: string[], conf: Configuration, mayBeMissing = false): Promise<Found[]> {
  const found: Found[][] = [];
  for (const pattern of patterns) {
    const path = qualify(pattern, conf);
    const fs = await fileSystemFor(path, conf);
    const matches = await glob(fs, path);
    if (matches.length === 0 && !mayBeMissing)
      throw new HowdahError("ENOENT", `Nothing is at ${path}. Check the path.`);
    found.push(matches.map((match) => ({ ...match, fs })));
  }
  return found.flat();
}

export async function children({ fs, path }: Found): Promise<Found[]> {
  return (await fs.list(path)).map((entry) => ({ ...entry, fs }));
}

/** `entry` and all below it that is `wanted`, each folder before what it holds. */
export async function* tree(entry: Found, wanted = (_name: string): boolean => true): AsyncIterable<Found> {
  yield entry;
  if (!entry.isDirectory) return;
  for (const child of await children(entry)) if (wanted(baseName(child.path))) yield* tree(child, wanted);
}

/** Where each source goes: into `target` if that is a folder, and otherwise to `target` itself. */
export async function destinations(sources: Found[], target: string, conf: Configuration): Promise<Map<string, Found>> {
  const path = qualify(target, conf);
  const status = await (await fileSystemFor(path, conf)).stat(path);
  const isFolder = status ? status.isDirectory : target.endsWith("/") || target === ".";
  if (!isFolder && sources.length > 1) {
    throw new HowdahError(
      "ENOTDIR",
      `${path} is not a folder, so it cannot take ${sources.length} paths. Make it first.`,
    );
  }
  const byDestination = new Map<string, Found>();
  for (const source of sources) {
    const destination = isFolder ? joinPath(path, baseName(source.path)) : path;
    if (contains(source.path, destination)) {
      throw new HowdahError("INVALID_PATH", `${source.path} cannot go onto or into itself. Name another destination.`);
    }
    const rival = byDestination.get(destination);
    if (rival && rival.path !== source.path) {
      throw new HowdahError(
        "EEXIST",
        `${rival.path} and ${source.path} would both become ${destination}. Take one at a time.`,
      );
    }
    byDestination.set(destination, source);
  }
  return byDestination;
}

/** The shortest text that means `path` in another command. On a terminal, a name cannot act as a control sequence. */
export function shown(path: string, conf: Configuration): string {
  const text = rootPath(path) === qualify("/", conf) ? parsePath(path).pathname : toUri(path);
  return process.stdout.isTTY ? oneLine(text) : text;
}
