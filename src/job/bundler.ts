// Makes the job bundle, our job JAR: a job's module with all that it imports, except howdah itself.
import { readFileSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, Plugin } from "esbuild";
import { HowdahError } from "../base/errors.js";
import { API_GLOBAL, ENTRY_GLOBAL, publicNames } from "../task/bundle-globals.js";

export const MAIN_MODULE = "job.mjs";

/** CommonJS packages call `require`, which an ES module lacks. */
const BANNER = `import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);`;

/** The job must share the howdah that runs it, even if it has none installed beside it, or another version. */
const runningHowdah: Plugin = {
  name: "howdah",
  setup(build) {
    build.onResolve({ filter: /^howdah$/ }, ({ path }) => ({ path, namespace: "api" }));
    build.onLoad({ filter: /^/, namespace: "api" }, () => ({
      contents: `export const { ${publicNames().join(", ")} } = globalThis.${API_GLOBAL};`,
    }));
  },
};

/** Imports are hoisted, so a call put first in the entry module runs just before that module's own code. */
function markedEntry(file: string): string {
  return `globalThis.${ENTRY_GLOBAL}?.();${readFileSync(file, "utf8").replace(/^\uFEFF?(#!.*)?/, "")}`;
}

/** Writes the bundle of `file` into `folder`. */
export async function writeBundle(file: string, folder: string): Promise<void> {
  const { build } = await import("esbuild");
  const entry: Plugin = {
    name: "entry",
    setup({ onLoad }) {
      const filter = new RegExp(`^${file.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`);
      onLoad({ filter }, () => ({ contents: markedEntry(file), loader: "default" }));
    },
  };
  try {
    await build({
      entryPoints: [file],
      absWorkingDir: dirname(file),
      outfile: join(folder, MAIN_MODULE),
      bundle: true,
      platform: "node",
      format: "esm",
      target: "node20.19",
      sourcemap: "inline",
      sourceRoot: `${pathToFileURL(folder).href}/`,
      banner: { js: BANNER },
      plugins: [runningHowdah, entry],
      logLevel: "silent",
    });
  } catch (error) {
    throw explain(error, file);
  }
}

function explain(error: unknown, file: string): unknown {
  const [first] = (error as Partial<BuildFailure>).errors ?? [];
  if (!first) return error;
  const { text, location } = first;
  const source = location?.lineText.replace(`globalThis.${ENTRY_GLOBAL}?.();`, "").trim();
  const where = location
    ? `\n    at ${join(dirname(file), location.file)}:${location.line}\n      ${location.line} | ${source}`
    : "";
  const cure = text.startsWith("Could not resolve")
    ? "Install the package, or correct the path."
    : "Correct it, and run again.";
  return new HowdahError("BAD_JOB_FILE", `${basename(file)} does not compile: ${text}${where}\n${cure}`);
}

export function defaultJobName(file: string): string {
  return basename(file, extname(file));
}
