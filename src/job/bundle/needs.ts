// What a compiled module needs at run time that is not in its code: files beside it, and modules that it loads late.
// It is read from esbuild's output, in which comments and unused code are gone and literals have one spelling.
import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { contains } from "../../fs/path.js";
import { LATE_REQUIRE } from "./modules.js";

export interface Needs {
  /** Files and folders that the module names in full, and that exist. */
  readonly resources: readonly string[];
  /** Why those may not be all, as in "it loads modules by computed names". */
  readonly doubt: string | undefined;
}

const TEXT = /"(?:[^"\\\n]|\\["\\]|\\[ux])*"|`(?:[^`$\\]|\\[ux])*`/g;
const literal = `(?:${TEXT.source})`;

/** new URL("./file", import.meta.url) */
const URL_RESOURCE = new RegExp(String.raw`new URL\d*\(\s*(${literal}),\s*__howdahModule\.url\s*\)`, "g");
/** join(__dirname, "folder", "file"), and __dirname + "/file" */
const PATH_RESOURCE = new RegExp(String.raw`__howdahModule\.dirname((?:\s*[,+]\s*${literal})+)(?=\s*[),;])`, "g");
/** What createRequire returns is usually called `require`, which esbuild numbers. */
const OWN_REQUIRE = new RegExp(String.raw`\brequire\d+\((${literal})?`, "g");
const LATE_IMPORT = /(?<![.\w$"'`])import\((?!\s*["'])/;
const OWN_PLACE = /(?<!createRequire\d*\)?\()__howdahModule\.(url|dirname|filename|resolve)\b(?! ===)/;

export function needsOf(file: string, code: string): Needs {
  const resources: string[] = [];
  /** A match that names no resource stays in the code. The module's own folder would bring the whole project. */
  function take(match: string, path: string): string {
    if (!existsSync(path) || contains(path, file)) return match;
    resources.push(path);
    return "";
  }
  const rest = code
    .replace(URL_RESOURCE, (match, name) => take(match, pathFromUrl(textOf(name), file)))
    .replace(PATH_RESOURCE, (match, names) => take(match, join(dirname(file), ...names.match(TEXT).map(textOf))))
    .replace(OWN_REQUIRE, (match, quoted = '""') => {
      const name = textOf(quoted);
      if (isBuiltin(name)) return "";
      return name.endsWith(".json") ? take(match, join(dirname(file), name)) : match;
    });
  return { resources, doubt: doubtAbout(rest, resources) };
}

function doubtAbout(code: string, resources: readonly string[]): string | undefined {
  const loadsLate = [LATE_REQUIRE, OWN_REQUIRE, LATE_IMPORT].some((pattern) => code.search(pattern) >= 0);
  if (loadsLate || resources.some((path) => /\.([cm]?js|node)$/.test(path))) return "loads modules at run time";
  return OWN_PLACE.test(code) ? "looks for files beside its code" : undefined;
}

function textOf(quoted: string): string {
  const unescaped = (_: string, hex?: string, char?: string): string =>
    char ?? String.fromCodePoint(Number.parseInt(hex!.replace(/[ux{}]/g, ""), 16));
  return quoted.slice(1, -1).replace(/\\(?:(x\w{2}|u\w{4}|u\{\w+\})|(.))/g, unescaped);
}

/** Empty unless `name` is a relative URL of a file: no other would lead to the copy that travels. */
function pathFromUrl(name: string, file: string): string {
  if (name.startsWith("/") || URL.canParse(name)) return "";
  try {
    return fileURLToPath(new URL(name, pathToFileURL(file)));
  } catch {
    return "";
  }
}
