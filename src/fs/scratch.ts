// Private temporary folders on this machine. Each names the process that owns it, so that what a crash
// leaves behind is removed by the next run, and what a running job needs is not.
import { accessSync, constants, lstatSync, mkdirSync, readdirSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { crc32 } from "node:zlib";
import { errorMessage, HowdahError } from "../base/errors.js";
import { warn } from "../base/log.js";
import { hasEnded, thisHost, thisProcess } from "../base/process-identity.js";

const OWNER = /\.howdah-(\d+)-(\d+)-(\d*)$/;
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

/** The user's own folder `name` among the temporary files. */
export function temporaryRoot(name: string): string {
  return join(privateFolder(join(temporaryFolder(), `howdah-${process.getuid?.()}`)), name);
}

/** Data larger than memory cannot go to a /tmp in RAM. A container with a read-only root may have nothing else. */
function temporaryFolder(): string {
  if (tmpdir() !== "/tmp" || statfsSync("/tmp").type !== TMPFS_MAGIC) return tmpdir();
  try {
    accessSync("/var/tmp", constants.W_OK);
    return "/var/tmp";
  } catch {
    warn("Temporary files go to /tmp, which is in RAM. For a large job, point TMPDIR at a disk.");
    return "/tmp";
  }
}

/** A name, unlike a file in the folder, is there from the folder's first moment to its last. */
export function withOwner(name: string): string {
  const { host, pid, started = "" } = thisProcess();
  return `${name}.howdah-${crc32(host)}-${pid}-${started}`;
}

/** The folders in `parent` whose names start with `prefix` and whose owners have ended. */
export function abandonedFolders(parent: string, prefix = ""): string[] {
  const host = thisHost();
  function isAbandoned(name: string): boolean {
    const [, hostSum, pid, started] = OWNER.exec(name) ?? [];
    if (!name.startsWith(prefix) || Number(hostSum) !== crc32(host)) return false;
    const isOurs = lstatSync(join(parent, name), { throwIfNoEntry: false })?.uid === process.getuid?.();
    return isOurs && hasEnded({ host, pid: Number(pid), started: started || undefined });
  }
  return readdirSync(parent)
    .filter(isAbandoned)
    .map((name) => join(parent, name));
}

/** What stays behind is never worth a job, and a later run tries again. */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    warn(`Could not remove ${folder}: ${errorMessage(error)}`);
  }
}

/** Makes a new folder in `parent` for this process alone, and removes those that dead processes left beside it. */
export function ownedFolder(parent: string, name: string): string {
  mkdirSync(parent, { recursive: true });
  // A hidden one is a pending output, which may hold the only copy of an earlier output.
  for (const folder of abandonedFolders(parent)) if (!basename(folder).startsWith(".")) removeFolder(folder);
  const folder = join(parent, withOwner(name));
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}
