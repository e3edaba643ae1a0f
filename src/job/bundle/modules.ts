// The source modules inside compiled code. Each still learns its own place from import.meta, __dirname and require:
// esbuild turns those into one placeholder, and `link` points each use at the module's entry in a table on line 1.
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const PRELUDE_PLACEHOLDER = "// prelude";

export const MODULE_PLACEHOLDERS = {
  "import.meta": "__howdahModule",
  __dirname: "__howdahModule.dirname",
  __filename: "__howdahModule.filename",
};

/** A `require` that esbuild could not follow. */
export const LATE_REQUIRE = /\b__require(?=\((?!"[^"]*"\))|\.resolve\b)/g;

/** A stretch of compiled code. One module may have several. */
export interface Section {
  /** The source file. Undefined for esbuild's own helpers. */
  readonly file: string | undefined;
  readonly code: string;
}

/** esbuild heads each module's code with a comment that gives its path from `folder`. */
export function sectionsOf(code: string, folder: string): Section[] {
  let file: string | undefined;
  return code.split(/^(?=\/\/ )/m).map((part) => {
    const named = resolve(folder, /^\/\/ (.*)/.exec(part)?.[1] ?? "");
    if (existsSync(named) && statSync(named).isFile()) file = named;
    return { file, code: part };
  });
}

/** The source file of a line of the compiled code, which counts from 1. */
export function fileAtLine(sections: readonly Section[], line: number): string | undefined {
  let end = 0;
  return sections.find(({ code }) => {
    end += code.split("\n").length - 1;
    return line <= end;
  })?.file;
}

/**
 * The code to run. Modules take themselves to be at their absolute path below `root`, a URL that may be relative to
 * the code: "file://" for where they really are. No line moves, so the source map holds.
 */
export function link(sections: readonly Section[], root: string): string {
  const urls: string[] = [];
  const linked = sections.map(({ file, code }) => {
    if (file === undefined) return code;
    const entry = `__howdahAt[${urls.length}]`.padEnd("__howdahModule".length);
    const replaced = code.replace(LATE_REQUIRE, "__howdahModule.require").replaceAll("__howdahModule", entry);
    if (replaced !== code) urls.push(root + pathToFileURL(file).pathname);
    return replaced;
  });
  return linked.join("").replace(PRELUDE_PLACEHOLDER, () => prelude(urls));
}

/** CommonJS code calls `require`, which an ES module lacks. */
function prelude(urls: readonly string[]): string {
  const require = `import { createRequire as __howdahRequire } from "node:module";
    const require = __howdahRequire(import.meta.url);`;
  const table = `const __howdahAt = ${JSON.stringify(urls)}.map((place) => {
      const url = new URL(place, import.meta.url).href;
      const filename = require("node:url").fileURLToPath(url);
      const resolve = (name) => import.meta.resolve(name.startsWith(".") ? new URL(name, url).href : name);
      return { url, filename, dirname: require("node:path").dirname(filename), resolve, require: __howdahRequire(url) };
    });`;
  return (urls.length > 0 ? require + table : require).replace(/\n */g, " ");
}
