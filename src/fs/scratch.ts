// Private temporary folders on this machine. Each names the process that owns it, so that what a crash
// leaves behind is removed by the next run, and what a running job needs is not.
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HowdahError } from "../base/errors.js";
import { hasEnded, thisProcess } from "../base/process-identity.js";

const OWNER_FILE = ".howdah-owner";
const TMPFS_MAGIC = 0x01021994;

/** Creates `folder` if need be, and makes sure that nobody else can have planted or read it. */
export function privateFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) return folder;
  throw new HowdahError(
    "NOT_PRIVATE",
    `${folder} must be a folder that only you can use. Remove it, or run: chmod 700 ${folder}`,
  );
}

/** The user's own folder `name` among the temporary files. Data larger than memory cannot go to a /tmp in RAM. */
export function temporaryRoot(name: string): string {
  const inRam = tmpdir() === "/tmp" && statfsSync("/tmp").type === TMPFS_MAGIC;
  return join(privateFolder(join(inRam ? "/var/tmp" : tmpdir(), `howdah-${process.getuid?.()}`)), name);
}

export function markOwned(folder: string): void {
  writeFileSync(join(folder, OWNER_FILE), JSON.stringify(thisProcess()));
}

/** The folders in `parent` whose names start with `prefix` and whose owners have ended. */
export function abandonedFolders(parent: string, prefix = ""): string[] {
  function isAbandoned(folder: string): boolean {
    try {
      if (lstatSync(folder).uid !== process.getuid?.()) return false;
      return hasEnded(JSON.parse(readFileSync(join(folder, OWNER_FILE), "utf8")));
    } catch {
      // It is not ours, or its owner is making or removing it just now.
      return false;
    }
  }
  return readdirSync(parent)
    .filter((name) => name.startsWith(prefix))
    .map((name) => join(parent, name))
    .filter(isAbandoned);
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

/** Makes the new folder `parent/name` for this process alone, and removes those that dead processes left beside it. */
export function ownedFolder(parent: string, name: string): string {
  mkdirSync(parent, { recursive: true });
  for (const folder of abandonedFolders(parent)) removeFolder(folder);
  const folder = join(parent, name);
  mkdirSync(folder, { mode: 0o700 });
  markOwned(folder);
  return folder;
}
