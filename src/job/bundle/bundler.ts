// Makes the job bundle, our job JAR: a job's module with all that it imports, except howdah itself.
// This form runs on this machine, where resources and packages stay in place. portable.ts makes one that can leave it.
import { existsSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";
import { HowdahError } from "../../base/errors.js";
import { newWorkFolder } from "../work-folder.js";
import { type Compiled, compile, doesNotCompile } from "./compile.js";
import { link, type Section, sectionsOf } from "./modules.js";
import { needsOf } from "./needs.js";
import { linkPackages, type Packages, packageOf } from "./packages.js";

export const MAIN_MODULE = "job.mjs";

export interface Bundle {
  /** Holds the main module, until the process exits. */
  readonly folder: string;
  /** The name of a job that has none of its own. */
  readonly name: string;
  /** Undefined for a saved bundle, which holds all that it needs. */
  readonly sources: Sources | undefined;
}

export interface Sources {
  readonly entry: string;
  readonly sections: readonly Section[];
  /** What -libjars named. */
  readonly shipped: Packages;
  /** Packages that the job imports, that cannot be bundled, and that -libjars did not name. */
  readonly unshipped: readonly Obstacle[];
}

interface Obstacle {
  readonly name: string;
  readonly folder: string;
  /** As in "it has a native add-on". */
  readonly reason: string;
}

/** `entry` is a real path. Each round leaves out the packages that the one before could not bundle. */
export async function makeBundle(entry: string, shipped: Packages): Promise<Bundle> {
  const leftOut = new Map(shipped);
  const obstacles: Obstacle[] = [];
  for (;;) {
    const compiled = await compile(entry, leftOut);
    const sections = "code" in compiled ? sectionsOf(compiled.code, dirname(entry)) : [];
    const found = obstaclesIn(compiled, sections, entry);
    const fresh = new Map(found.filter(({ name }) => !leftOut.has(name)).map((each) => [each.name, each]));
    for (const obstacle of fresh.values()) {
      leftOut.set(obstacle.name, obstacle.folder);
      obstacles.push(obstacle);
    }
    if (fresh.size > 0) continue;
    if (found[0]) throw secondVersion(found[0]);
    if ("errors" in compiled) throw doesNotCompile(entry, compiled.errors[0]!);

    const folder = newWorkFolder();
    writeFileSync(join(folder, MAIN_MODULE), link(sections, "file://"));
    linkPackages(leftOut, folder);
    const unshipped = obstacles.filter(({ name }) => compiled.imported.has(name));
    return { folder, name: basename(entry, extname(entry)), sources: { entry, sections, shipped, unshipped } };
  }
}

/** Only installed packages are judged, and not the one that holds the job itself. */
function obstaclesIn(compiled: Compiled, sections: readonly Section[], entry: string): Obstacle[] {
  function judge(
    file: string | undefined,
    findReason: (file: string, folder: string) => string | undefined,
  ): Obstacle[] {
    const holder = file === undefined ? undefined : packageOf(file);
    if (!holder || holder.folder === packageOf(entry)?.folder) return [];
    const reason = findReason(file!, holder.folder);
    return reason ? [{ ...holder, reason }] : [];
  }
  const native = "has a native add-on";
  if ("errors" in compiled) {
    return compiled.errors.flatMap(({ file, text }) =>
      judge(file, () => (text.includes('".node"') ? native : `does not compile (${text})`)),
    );
  }
  return sections.flatMap(({ file, code }) =>
    judge(file, (path, folder) => (existsSync(join(folder, "binding.gyp")) ? native : needsOf(path, code).doubt)),
  );
}

function secondVersion({ name, folder, reason }: Obstacle): HowdahError {
  return new HowdahError(
    "PACKAGE_NOT_BUNDLED",
    `${folder} cannot be bundled, because it ${reason}, and the job does not reach it as the only "${name}". ` +
      "Import it by name, or ship the package that depends on it with -libjars.",
  );
}

/** Says which packages would be missing on another machine, and what to do. Undefined if none would. */
export function describeUnshipped({ sources }: Bundle): string | undefined {
  if (!sources?.unshipped.length) return undefined;
  const { unshipped } = sources;
  const problems = unshipped.map(({ name, reason }) => `The package ${name} cannot be bundled, because it ${reason}.`);
  const folders = unshipped.map(({ folder }) => relative(process.cwd(), folder)).join(",");
  return (
    `${problems.join("\n")}\nFor a cluster or a saved bundle, add -libjars ${folders} ` +
    "or call job.addFileToClassPath with each folder."
  );
}
