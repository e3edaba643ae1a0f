// Packages that travel whole beside the bundle: finding them, and laying them out with their dependencies.
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { errorMessage, HowdahError } from "../../base/errors.js";
import { parseCacheUri } from "../../conf/cache-uris.js";
import type { Configuration } from "../../conf/configuration.js";
import { clientProperties } from "../../conf/properties/client.js";

/** Real folders, by the name under which they are imported. */
export type Packages = ReadonlyMap<string, string>;

interface Manifest {
  readonly name?: string;
  readonly dependencies?: Record<string, string>;
  readonly optionalDependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
}

/** The installed package that holds `path`. */
export function packageOf(path: string): { name: string; folder: string } | undefined {
  const [folder, name] = /^.*\/node_modules\/((?:@[^/]+\/)?[^/.][^/]*)/s.exec(path) ?? [];
  return folder && name ? { name, folder } : undefined;
}

/** Where Node finds the package `name` from `folder`. */
export function findPackage(name: string, folder: string): string | undefined {
  const candidate = join(folder, "node_modules", name);
  if (existsSync(candidate)) return realpathSync(candidate);
  return folder === dirname(folder) ? undefined : findPackage(name, dirname(folder));
}

/** The packages that -libjars names. */
export function libjars(conf: Configuration): Packages {
  const packages = new Map<string, string>();
  for (const uri of conf.read(clientProperties.libjars)) {
    const { path } = parseCacheUri(uri);
    const name = nameOf(path);
    const folder = realpathSync(path);
    if ((packages.get(name) ?? folder) !== folder) {
      throw new HowdahError(
        "BAD_LIBJAR",
        `-libjars names ${name} twice: ${packages.get(name)} and ${folder}. Keep one.`,
      );
    }
    // Tasks always get the howdah that submits the job.
    if (name !== "howdah") packages.set(name, folder);
  }
  return packages;
}

function nameOf(path: string): string {
  if (existsSync(join(path, "package.json"))) {
    const installed = packageOf(path);
    const name = installed?.folder === path ? installed.name : manifestOf(path).name;
    if (name && /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/.test(name)) return name;
  }
  throw new HowdahError(
    "BAD_LIBJAR",
    `-libjars names ${path}, which is not the local folder of a package with a name in its package.json. ` +
      (path.endsWith(".jar") ? "Jobs run no Java: leave it out." : "Install the package, and name node_modules/NAME."),
  );
}

function manifestOf(folder: string): Manifest {
  const path = join(folder, "package.json");
  try {
    return JSON.parse(readFileSync(path, "utf8").replace(/^\uFEFF/, ""));
  } catch (cause) {
    throw new HowdahError("BAD_LIBJAR", `${path} cannot be read: ${errorMessage(cause)}. Install it again.`, { cause });
  }
}

/** On this machine a link is enough: Node follows it, and finds the package's dependencies from there. */
export function linkPackages(packages: Packages, bundleFolder: string): void {
  for (const [name, folder] of packages) makeLink(join(bundleFolder, "node_modules", name), folder);
}

/**
 * Copies each package once, to node_modules/.store/N/node_modules/NAME, with links to its dependencies beside it.
 * So every package gets the versions that it gets here, however they were installed.
 */
export function copyPackages(packages: Packages, bundleFolder: string): void {
  const copies = new Map<string, string>();
  function provide(name: string, folder: string, nodeModules: string): void {
    if (!copies.has(folder)) {
      const home = join(bundleFolder, "node_modules", ".store", String(copies.size), "node_modules");
      const skipped = [join(folder, "node_modules"), join(folder, ".git")];
      copies.set(folder, join(home, name));
      cpSync(folder, join(home, name), {
        recursive: true,
        dereference: true,
        filter: (path) => !skipped.includes(path),
      });
      for (const [dependency, found] of dependenciesOf(folder))
        if (dependency !== name) provide(dependency, found, home);
    }
    const place = join(nodeModules, name);
    makeLink(place, relative(dirname(place), copies.get(folder)!));
  }
  for (const [name, folder] of packages) provide(name, folder, join(bundleFolder, "node_modules"));
}

function dependenciesOf(folder: string): Packages {
  const { dependencies = {}, optionalDependencies = {}, peerDependencies } = manifestOf(folder);
  const found = new Map<string, string>();
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
    if (name === "howdah") continue;
    const dependency = findPackage(name, folder);
    if (dependency) found.set(name, dependency);
    else if (name in dependencies && !(name in optionalDependencies)) {
      throw new HowdahError("BAD_LIBJAR", `${folder} depends on ${name}, which is not installed. Run npm install.`);
    }
  }
  return found;
}

function makeLink(place: string, target: string): void {
  mkdirSync(dirname(place), { recursive: true });
  symlinkSync(target, place);
}
