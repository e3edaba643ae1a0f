// A bundle as one archive that needs nothing from this machine: what a cluster gets, and what `howdah bundle` saves.
// It is a stored format, which docs/submitting.md describes. Every later release must open version 1.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, HowdahError } from "../../base/errors.js";
import { warn } from "../../base/log.js";
import type { Configuration } from "../../conf/configuration.js";
import { API_GLOBAL, publicNames } from "../../task/bundle-globals.js";
import { packFolder } from "../pack-folder.js";
import { newWorkFolder, withWorkFolder } from "../work-folder.js";
import { type Bundle, describeUnshipped, MAIN_MODULE, type Sources } from "./bundler.js";
import { link } from "./modules.js";
import { needsOf } from "./needs.js";
import { copyPackages } from "./packages.js";

const VERSION = 1;
const MANIFEST = "howdah-bundle.json";

/** Gives `store` the bytes of a .tar.gz. */
export async function packBundle<T>(bundle: Bundle, store: (chunks: AsyncIterable<Buffer>) => Promise<T>): Promise<T> {
  const { sources, name } = bundle;
  if (!sources) return store(packFolder(bundle.folder, "keep"));
  const unshipped = describeUnshipped(bundle);
  if (unshipped) throw new HowdahError("PACKAGE_NOT_BUNDLED", unshipped);
  return withWorkFolder((folder) => {
    writeFileSync(join(folder, MANIFEST), `${JSON.stringify({ version: VERSION, name })}\n`);
    writeFileSync(join(folder, MAIN_MODULE), link(sources.sections, "./files"));
    copyResources(sources, join(folder, "files"));
    copyPackages(sources.shipped, folder);
    if (sources.shipped.size > 0) writeHowdahStandIn(join(folder, "node_modules", "howdah"));
    return store(packFolder(folder, "keep"));
  });
}

function copyResources({ sections }: Sources, root: string): void {
  const copied = new Set<string>();
  for (const { file, code } of sections) {
    if (file === undefined) continue;
    const { resources, doubt } = needsOf(file, code);
    if (doubt) {
      warn(
        `${file} ${doubt}, and those do not travel with the job. Name each file or folder with ` +
          'new URL("./name", import.meta.url), and ship packages with -libjars.',
      );
    }
    for (const path of resources) copied.add(path);
  }
  for (const path of copied) cpSync(path, join(root, path), { recursive: true, dereference: true });
}

/** What a shipped package gets when it imports howdah. */
function writeHowdahStandIn(folder: string): void {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", exports: "./index.js" }));
  writeFileSync(join(folder, "index.js"), `export const { ${publicNames().join(", ")} } = globalThis.${API_GLOBAL};`);
}

/** Unpacks a saved bundle. `file` is an absolute path, and may have any name. */
export async function openBundle(file: string, conf: Configuration): Promise<Bundle> {
  const { unpackArchive } = await import("../../fs/archives.js");
  const [alias, folder] = [join(newWorkFolder(), "bundle.tgz"), newWorkFolder()];
  symlinkSync(file, alias);
  await unpackArchive(alias, folder, conf).catch((cause: Error) => {
    throw new HowdahError(errorCode(cause) ?? "BAD_BUNDLE", cause.message.replaceAll(alias, file), { cause });
  });
  const { version, name } = readManifest(folder);
  if (typeof version === "number" && version > VERSION) {
    throw new HowdahError(
      "BAD_BUNDLE",
      `${file} is a bundle of version ${version}, and this howdah opens up to version ${VERSION}. Upgrade howdah.`,
    );
  }
  if (version === 1 && typeof name === "string" && existsSync(join(folder, MAIN_MODULE))) {
    return { folder, name, sources: undefined };
  }
  throw new HowdahError("BAD_BUNDLE", `${file} is not a job bundle. Make one with: howdah bundle JOB -o FILE`);
}

function readManifest(folder: string): { version?: unknown; name?: unknown } {
  try {
    return JSON.parse(readFileSync(join(folder, MANIFEST), "utf8")) ?? {};
  } catch {
    return {};
  }
}
