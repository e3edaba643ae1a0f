// From the paths that a user gives to the files that a job reads. file-splits.ts cuts those into splits.
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { inputProperties } from "../conf/properties/input.js";
import type { FileStatus, FileSystem } from "../fs/file-system.js";
import { glob, isGlob } from "../fs/glob.js";
import { fileSystemFor } from "../fs/index.js";
import { baseName, qualify, toUri } from "../fs/path.js";

/** Splits "a,b/{c,d}" at the commas outside braces. A backslash keeps a comma in a name. */
export function splitPathList(list: string): string[] {
  const paths = [""];
  let depth = 0;
  for (const [token] of list.matchAll(/\\.|[{},]|[^\\{},]+|\\/gs)) {
    if (token === "{") depth++;
    else if (token === "}" && depth > 0) depth--;
    if (token === "," && depth === 0) paths.push("");
    else paths[paths.length - 1] += token;
  }
  return paths;
}

/** The job's input paths, qualified. */
export function inputPaths(conf: Configuration): string[] {
  const paths = conf.read(inputProperties.paths)?.match(/(?:\\.|[^,])+/gs) ?? [];
  return paths.map((path) => qualify(path.replace(/\\([\\,])/g, "$1"), conf));
}

/** Adds files, folders or globs, as a user typed them, to the job's input. */
export function addInputPaths(conf: Configuration, paths: readonly string[]): void {
  const { name } = inputProperties.paths;
  const added = paths.map((path) => toUri(qualify(path, conf)).replace(/[\\,]/g, "\\$&"));
  const earlier = conf.getRaw(name);
  // V8 appends to a string without copying it, which `join` would do on every call.
  if (added.length > 0) conf.set(name, (earlier ? `${earlier},` : "") + added.join(","));
}

/** The files that the qualified `paths` reach: in the order of `paths`, then of names, and each file once. */
export async function listInputs(paths: readonly string[], conf: Configuration): Promise<FileStatus[]> {
  if (paths.length === 0) throw new HowdahError("NO_INPUT", "The job has no input. Name a file, a folder or a glob.");
  const files = new Map<string, FileStatus>();

  async function add(fs: FileSystem, folder: string): Promise<void> {
    for (const entry of await fs.list(folder)) {
      if (isHidden(baseName(entry.path))) continue;
      if (!entry.isDirectory) files.set(entry.path, entry);
      else if (conf.read(inputProperties.recursive)) await add(fs, entry.path);
      else if (!conf.read(inputProperties.ignoreSubfolders)) throw nestedFolder(entry.path);
    }
  }

  for (const path of paths) {
    const fs = await fileSystemFor(path, conf);
    for (const match of await visibleMatches(fs, path)) {
      if (match.isDirectory) await add(fs, match.path);
      else files.set(match.path, match);
    }
  }
  return [...files.values()];
}

function isHidden(name: string): boolean {
  return name.startsWith("_") || name.startsWith(".");
}

async function visibleMatches(fs: FileSystem, path: string): Promise<FileStatus[]> {
  const matches = await glob(fs, path, isHidden);
  const visible = matches.filter((match) => !isHidden(baseName(match.path)));
  if (visible.length > 0) return visible;
  const problem =
    matches.length > 0
      ? 'is hidden: names that start with "_" or "." are never input. Rename it'
      : `${isGlob(path) ? "matches no files" : "does not exist"}. Check the path`;
  throw new HowdahError("INPUT_NOT_FOUND", `The input ${path} ${problem}.`);
}

function nestedFolder(path: string): HowdahError {
  return new HowdahError(
    "INPUT_HAS_FOLDER",
    `The input holds the folder ${path}. To read it too, set ${inputProperties.recursive.name}=true. ` +
      `To leave it out, set ${inputProperties.ignoreSubfolders.name}=true.`,
  );
}
