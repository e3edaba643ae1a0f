// The client's side of the distributed cache: checks what -files and -archives name, and stages it.
import { join } from "node:path";
import { HowdahError } from "../base/errors.js";
import { cacheEntries } from "../conf/cache-uris.js";
import type { Configuration } from "../conf/configuration.js";
import { fileSystemFor } from "../fs/index.js";
import { baseName, contains, isLocal, qualify, rootPath, toUri } from "../fs/path.js";
import type { CacheEntry } from "../runners/plan.js";
import { packFolder } from "./pack-folder.js";
import type { Staging } from "./staging.js";
import { withWorkFolder } from "./work-folder.js";

export interface SideFile extends CacheEntry {
  readonly isDirectory: boolean;
}

/** Refuses a missing file, two with one name, and an archive that could not be unpacked safely. */
export async function checkSideFiles(conf: Configuration): Promise<SideFile[]> {
  const files: SideFile[] = [];
  for (const { kind, name, path: given } of cacheEntries(conf)) {
    const path = qualify(toUri(given), conf);
    const status = await (await fileSystemFor(path, conf)).stat(path);
    if (!status)
      throw new HowdahError("FILE_NOT_FOUND", `-${kind} names ${path}, which does not exist. Check the path.`);
    const { isDirectory } = status;
    if (kind === "archives" && isDirectory) {
      throw new HowdahError("NOT_A_FILE", `-archives names the folder ${path}. To give tasks a folder, use -files.`);
    }
    if (kind === "archives") await checkArchiveAt(path, conf);
    files.push({ name, path, isDirectory, kind: kind === "archives" ? "archive" : "file" });
  }
  return files;
}

async function checkArchiveAt(path: string, conf: Configuration): Promise<void> {
  const { checkArchive } = await import("../fs/archives.js");
  if (isLocal(path)) return checkArchive(path, conf);
  await withWorkFolder(async (folder) => {
    const copy = join(folder, baseName(path));
    await (await fileSystemFor(copy, conf)).write(copy, (await fileSystemFor(path, conf)).read(path));
    await checkArchive(copy, conf).catch((error: Error) => {
      error.message = error.message.replaceAll(copy, path);
      throw error;
    });
  });
}

export async function stageSideFiles(
  files: readonly SideFile[],
  staging: Staging,
  tasksRunHere: boolean,
): Promise<CacheEntry[]> {
  const entries: CacheEntry[] = [];
  for (const file of files) entries.push(await stage(file, staging, tasksRunHere));
  return entries;
}

async function stage(file: SideFile, staging: Staging, tasksRunHere: boolean): Promise<CacheEntry> {
  const { name, kind, path, isDirectory } = file;
  if (isDirectory && contains(path, staging.folder)) {
    throw new HowdahError("CACHE_HOLDS_STAGING", `-files names ${path}, which holds the staging area. Name less.`);
  }
  // As in Hadoop, what is on the cluster's file system already is used where it is.
  if (!isLocal(path) && rootPath(path) === rootPath(staging.folder)) return { name, kind, path };
  if (isDirectory && isLocal(path) && !tasksRunHere) {
    return {
      name,
      kind: "archive",
      path: await staging.store(`archives/${name}/folder.tgz`, packFolder(path, "follow")),
    };
  }
  // An archive's suffix says how to unpack it.
  const place = kind === "archive" ? `archives/${name}/${baseName(path)}` : `files/${name}`;
  return { name, kind, path: await staging.upload(path, place) };
}
