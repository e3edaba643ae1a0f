// Unpacks the distributed cache's archives: zip, jar, tar, tar.gz and tgz.
// archive-readers.ts reads the formats, and archive-layout.ts decides which entries are safe.
import {
  chmodSync,
  closeSync,
  fchmodSync,
  linkSync,
  mkdirSync,
  openSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { errorMessage, HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import { ArchiveLayout } from "./archive-layout.js";
import { type ArchiveEntry, type EntryHandler, readTar, readZip } from "./archive-readers.js";

/** Reads the whole of a local archive, and throws what `unpackArchive` would. It writes nothing. */
export async function checkArchive(archivePath: string, conf: Configuration): Promise<void> {
  const layout = layoutFor(archivePath, conf);
  await readArchive(archivePath, (entry) => void layout.add(entry));
  layout.checkSymlinks();
}

/** Unpacks a local archive into a new or empty folder. After a failure, removing that folder is up to the caller. */
export async function unpackArchive(archivePath: string, targetFolder: string, conf: Configuration): Promise<void> {
  const layout = layoutFor(archivePath, conf);
  const writer = new EntryWriter(targetFolder, layout);
  mkdirSync(targetFolder, { recursive: true });
  try {
    await readArchive(archivePath, (entry) => writer.write(entry));
  } finally {
    writer.closeFile();
  }
  // Links come last, so that nothing is ever written through one.
  layout.checkSymlinks();
  for (const [path, target] of layout.symlinks) symlinkSync(target, join(targetFolder, path));
}

function layoutFor(archivePath: string, conf: Configuration): ArchiveLayout {
  const { archiveMaxBytes, archiveMaxEntries } = clientProperties;
  return new ArchiveLayout(archivePath, conf.read(archiveMaxBytes), conf.read(archiveMaxEntries));
}

async function readArchive(path: string, handle: EntryHandler): Promise<void> {
  const read = /\.(zip|jar)$/i.test(path) ? readZip : /\.(tar|tar\.gz|tgz)$/i.test(path) ? readTar : undefined;
  if (!read) {
    throw new HowdahError(
      "ARCHIVE_UNKNOWN_TYPE",
      `${path} is not named .zip, .jar, .tar, .tar.gz or .tgz. To give tasks a file as it is, use -files.`,
    );
  }
  try {
    await read(path, handle);
  } catch (cause) {
    if (cause instanceof HowdahError) throw cause;
    const cure = cause instanceof Error && "syscall" in cause ? "" : " Make or download it again.";
    throw new HowdahError("ARCHIVE_UNREADABLE", `${path} cannot be unpacked: ${errorMessage(cause)}.${cure}`, {
      cause,
    });
  }
}

/** Writes files, folders and hard links. It creates each one anew, so it follows nothing that was there before. */
class EntryWriter {
  private file: number | undefined;

  constructor(
    private readonly root: string,
    private readonly layout: ArchiveLayout,
  ) {}

  write(entry: ArchiveEntry): ReturnType<EntryHandler> {
    this.closeFile();
    const { path, newFolders, replaces } = this.layout.add(entry);
    const target = join(this.root, path);
    for (const folder of newFolders) mkdirSync(join(this.root, folder));
    // The owner keeps full use of each folder, or it could be neither filled nor cleared away.
    if (entry.kind === "folder" && path !== "") chmodSync(target, (entry.mode & 0o777) | 0o700);
    if (entry.kind === "hardlink") this.link(join(this.root, this.layout.hardLinkSource(entry)), target, replaces);
    if (entry.kind !== "file") return undefined;
    if (replaces) rmSync(target);
    const file = openSync(target, "wx", 0o600);
    this.file = file;
    fchmodSync(file, entry.mode & 0o777);
    return (chunk) => writeFileSync(file, chunk);
  }

  closeFile(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }

  private link(source: string, target: string, replaces: boolean): void {
    // Given one file twice, tar stores the second as a link to itself.
    if (source === target) return;
    if (replaces) rmSync(target);
    linkSync(source, target);
  }
}
