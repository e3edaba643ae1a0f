// Hadoop's globs over any FileSystem: * ? [a-c] [^a] [!a] {a,b}, and \ to escape. ** means the same as *.
import { formatCount, preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import type { FileStatus, FileSystem } from "./file-system.js";
import { type NameTest, namePattern, TOKEN } from "./name-pattern.js";
import { baseName, joinPath, rootPath } from "./path.js";

const MAX_EXPANDED_CHARACTERS = 1_000_000;

export function isGlob(path: string): boolean {
  return /[*?[{\\]/.test(path.slice(rootPath(path).length));
}

/**
 * What the qualified `pattern` matches, each path once and in listing order.
 * No wildcard stands for the first character of a name that `isHidden`.
 */
export async function glob(fs: FileSystem, pattern: string, isHidden: NameTest = () => false): Promise<FileStatus[]> {
  if (!isGlob(pattern)) return present(await fs.stat(pattern));
  const root = rootPath(pattern);
  const found = new Map<string, FileStatus>();
  for (const alternative of expandAcrossFolders(pattern.slice(root.length))) {
    const names = alternative.split("/").filter(Boolean);
    for await (const match of descend(fs, root, names, isHidden)) found.set(match.path, match);
  }
  return [...found.values()];
}

async function* descend(
  fs: FileSystem,
  path: string,
  names: readonly string[],
  isHidden: NameTest,
): AsyncIterable<FileStatus> {
  const wild = names.findIndex((name) => isGlob(`/${name}`));
  if (wild < 0) return yield* present(await fs.stat(joinPath(path, ...names)));
  const folder = joinPath(path, ...names.slice(0, wild));
  if (!(await fs.stat(folder))?.isDirectory) return;
  const rest = names.slice(wild + 1);
  for (const match of await matchesIn(fs, folder, names[wild]!, isHidden)) {
    if (rest.length === 0) yield match;
    else if (match.isDirectory) yield* descend(fs, match.path, rest, isHidden);
  }
}

async function matchesIn(fs: FileSystem, folder: string, pattern: string, isHidden: NameTest): Promise<FileStatus[]> {
  // Whoever names an existing "[x].txt" means that file, not "x.txt". Patterns of * and ? match their own name.
  const literal = /[[{\\]/.test(pattern) && (await fs.stat(joinPath(folder, pattern)));
  if (literal) return [literal];
  const matches = namePattern(pattern);
  return (await fs.list(folder)).filter(({ path }) => {
    const name = baseName(path);
    return matches(name) && !(isHidden(name) && matches(`\0${name.slice(1)}`));
  });
}

function present(status: FileStatus | undefined): FileStatus[] {
  return status ? [status] : [];
}

/** Multiplies out the braces that hold a slash, so that what is left can be matched a name at a time. */
function expandAcrossFolders(pattern: string): string[] {
  const expanded: string[] = [];
  const waiting = [pattern];
  let characters = pattern.length;
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const cuts = bracesAcrossFolders(next);
    if (cuts.length === 0) expanded.push(next);
    for (let i = cuts.length - 1; i > 0; i--) {
      waiting.push(next.slice(0, cuts[0]) + next.slice(cuts[i - 1]! + 1, cuts[i]) + next.slice(cuts.at(-1)! + 1));
      characters += waiting.at(-1)!.length;
      if (characters <= MAX_EXPANDED_CHARACTERS) continue;
      throw new HowdahError(
        "INVALID_GLOB",
        `The braces in ${preview(pattern)} multiply out to over ${formatCount(MAX_EXPANDED_CHARACTERS)} characters. ` +
          "Keep slashes out of braces, as in {a,b}/{c,d}, or give several paths.",
      );
    }
  }
  return expanded;
}

/** Where the first such braces open, have their commas, and close. */
function bracesAcrossFolders(pattern: string): number[] {
  let depth = 0;
  let cuts: number[] = [];
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    if (token === "{" && ++depth === 1) cuts = [index];
    else if (token === "," && depth === 1) cuts.push(index);
    else if (token === "}" && depth > 0 && --depth === 0 && pattern.slice(cuts[0], index).includes("/")) {
      return [...cuts, index];
    }
  }
  return [];
}
