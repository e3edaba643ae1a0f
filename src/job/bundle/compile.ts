// One run of esbuild: a job's module and its imports as one ES module, and what to say if that fails.
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, Message, Plugin } from "esbuild";
import { HowdahError } from "../../base/errors.js";
import { requireLibrary } from "../../base/package-files.js";
import { API_GLOBAL, publicNames } from "../../task/bundle-globals.js";
import { MODULE_PLACEHOLDERS, PRELUDE_PLACEHOLDER } from "./modules.js";
import { findPackage, type Packages, packageOf } from "./packages.js";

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

/** Leaves `packages` to be imported at run time, and notes in `imported` which of them are. */
function leavingOut(packages: Packages, imported: Set<string>): Plugin {
  return {
    name: "whole packages",
    setup(build) {
      for (const [name, folder] of packages) {
        const filter = new RegExp(`^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(/|$)`);
        build.onResolve({ filter }, ({ importer, resolveDir }) => {
          // A package that has another version of it keeps that one.
          if (packageOf(importer) && (findPackage(name, resolveDir) ?? folder) !== folder) return undefined;
          imported.add(name);
          return { external: true };
        });
      }
    },
  };
}

export type Compiled =
  /** `imported` names the packages that were left out and that the code imports. */
  { readonly code: string; readonly imported: ReadonlySet<string> } | { readonly errors: readonly CompileError[] };

export interface CompileError {
  readonly text: string;
  readonly file?: string;
  readonly line?: number;
  readonly lineText?: string;
}

/** The source map names each source by its absolute path, wherever the code is later put. */
export async function compile(file: string, leftOut: Packages): Promise<Compiled> {
  const { build } = requireLibrary<typeof import("esbuild")>("esbuild");
  const folder = dirname(file);
  const imported = new Set<string>();
  try {
    const { outputFiles } = await build({
      entryPoints: [file],
      absWorkingDir: folder,
      outfile: join(folder, "bundle.mjs"),
      write: false,
      bundle: true,
      platform: "node",
      format: "esm",
      target: "node20.19",
      sourcemap: "inline",
      sourcesContent: false,
      sourceRoot: pathToFileURL(join(folder, "/")).href,
      banner: { js: PRELUDE_PLACEHOLDER },
      define: MODULE_PLACEHOLDERS,
      plugins: leftOut.size > 0 ? [runningHowdah, leavingOut(leftOut, imported)] : [runningHowdah],
      logLevel: "silent",
    });
    return { code: outputFiles[0]!.text, imported };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors?.length) throw error;
    return { errors: errors.map((message) => toCompileError(message, folder)) };
  }
}

function toCompileError({ text, location }: Message, folder: string): CompileError {
  return location ? { ...location, text, file: resolve(folder, location.file) } : { text };
}

export function doesNotCompile(entry: string, { text, file, line, lineText }: CompileError): HowdahError {
  const where = file ? `\n    in ${file}:${line}\n      ${line} | ${lineText?.trim().slice(0, 160)}` : "";
  return new HowdahError("BAD_JOB_FILE", `${basename(entry)} does not compile: ${text}${where}\n${cureFor(text)}`);
}

function cureFor(problem: string): string {
  if (problem.startsWith("Could not resolve")) return "Install the package, or correct the path.";
  if (problem.includes('".node"')) return "Keep a native add-on in a package, and ship that with -libjars FOLDER.";
  if (problem.startsWith("No loader")) return 'To read a file, name it with new URL("./file", import.meta.url).';
  return "Correct it, and run again.";
}
