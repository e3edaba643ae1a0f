// Hadoop's globs over any FileSystem: * ? [a-c] [^a] [!a] {a,b}, and \ to escape. ** means the same as *.
import { errorMessage, HowdahError } from "../base/errors.js";
import type { FileStatus, FileSystem } from "./file-system.js";
import { baseName, joinPath, rootPath } from "./path.js";

/** An escape, a run of stars, a character class, or one character. */
const TOKEN = /\\.|\*+|\[[!^]?(?:\\.|[^\\\]/])+\]|./gsu;

type NameTest = (name: string) => boolean;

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
  const expression = compile(pattern);
  return (await fs.list(folder)).filter(({ path }) => {
    const name = baseName(path);
    return expression.test(name) && !(isHidden(name) && expression.test(`\0${name.slice(1)}`));
  });
}

function present(status: FileStatus | undefined): FileStatus[] {
  return status ? [status] : [];
}

/** Multiplies out the braces that hold a slash, so that what is left can be matched a name at a time. */
function expandAcrossFolders(pattern: string): string[] {
  let depth = 0;
  let cuts: number[] = [];
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    if (token === "{" && ++depth === 1) cuts = [index];
    else if (token === "," && depth === 1) cuts.push(index);
    else if (token === "}" && depth > 0 && --depth === 0 && pattern.slice(cuts[0], index).includes("/")) {
      const choices = cuts.map((cut, i) => pattern.slice(cut + 1, cuts[i + 1] ?? index));
      return choices.flatMap((choice) =>
        expandAcrossFolders(pattern.slice(0, cuts[0]) + choice + pattern.slice(index + 1)),
      );
    }
  }
  return [pattern];
}

function compile(pattern: string): RegExp {
  let depth = 0;
  const translate = (token: string): string => {
    if (token.startsWith("*")) return ".*";
    if (token === "?") return ".";
    if (token === "," && depth > 0) return "|";
    if (token === "{" || (token === "}" && depth > 0)) {
      depth += token === "{" ? 1 : -1;
      return token === "{" ? "(?:" : ")";
    }
    if (token === "[" || token === "\\") throw new SyntaxError(`Unfinished ${token}`);
    return token.startsWith("[") ? characterClass(token) : literally(token);
  };
  try {
    return new RegExp(`^${pattern.replace(TOKEN, translate)}$`, "su");
  } catch (cause) {
    const reason = errorMessage(cause).split(": ").at(-1);
    const message = `The pattern ${pattern} is malformed (${reason}). Put \\ before a [ or { that is part of a name.`;
    throw new HowdahError("INVALID_GLOB", message, { cause });
  }
}

function characterClass(token: string): string {
  const negated = token[1] === "!" || token[1] === "^";
  const members = token.slice(negated ? 2 : 1, -1).replace(/\\.|[^-]/gsu, literally);
  return `[${negated ? "^" : ""}${members}]`;
}

/** One character, perhaps behind a backslash, as a regular expression. */
function literally(token: string): string {
  return `\\u{${token.codePointAt(token.startsWith("\\") ? 1 : 0)!.toString(16)}}`;
}
