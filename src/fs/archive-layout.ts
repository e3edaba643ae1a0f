// The tree that an archive's entries describe. It refuses whatever would reach outside that tree, before it is written.
import { isAbsolute, sep } from "node:path";
import { formatBytes, plural, preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { clientProperties } from "../conf/properties/client.js";
import { type ArchiveEntry, MAX_PATH_LENGTH } from "./archive-readers.js";

export interface Placement {
  /** Relative to the tree's root, which is "". */
  readonly path: string;
  /** The folders that must be made first, outermost first. A folder's own path is among them, if it is new. */
  readonly newFolders: string[];
  /** Whether an earlier entry has the same path. */
  readonly replaces: boolean;
}

export class ArchiveLayout {
  /** The target of each symbolic link, by path. */
  readonly symlinks = new Map<string, string>();
  private readonly kinds = new Map<string, "file" | "folder" | "symlink">([["", "folder"]]);
  private entries = 0;
  private bytes = 0;

  constructor(
    private readonly archive: string,
    private readonly maxBytes: number,
    private readonly maxEntries: number,
  ) {}

  add(entry: ArchiveEntry): Placement {
    const { name, kind } = entry;
    if (kind === "other") throw this.refusal(name, "is not a plain file, a folder or a link");
    const path = this.pathInside(name, name);
    const replaces = this.kinds.has(path);
    const newFolders = this.addFolders(kind === "folder" ? path : parentOf(path), name);
    if (kind !== "folder") this.addLeaf(path, entry);
    this.count(newFolders.length + (kind === "folder" && newFolders.length > 0 ? 0 : 1), entry.size);
    return { path, newFolders, replaces };
  }

  /** The path of the earlier file that a hard link names. */
  hardLinkSource({ name, linkTarget }: ArchiveEntry): string {
    const source = this.pathInside(linkTarget, name);
    if (this.kinds.get(source) === "file") return source;
    throw this.refusal(name, `links to ${preview(linkTarget)}, which is not a file in the archive`);
  }

  /**
   * Call this after the last entry. No link has another link above it, so its target can be followed as text, up to
   * the first link on the way. That one is checked in its turn, but where ".." leads after it, the text cannot say.
   */
  checkSymlinks(): void {
    const links = new Set([...this.symlinks.keys()].map(folded));
    for (const [path, target] of this.symlinks) {
      const place = path.split("/").slice(0, -1);
      let passedLink = false;
      let escapes = isAbsolute(target);
      for (const part of partsOf(target)) {
        if (part === "..") {
          escapes ||= passedLink || place.pop() === undefined;
        } else {
          place.push(part);
          passedLink ||= links.has(folded(place.join("/")));
        }
      }
      if (escapes) throw this.refusal(path, `links to ${preview(target)}, outside the archive's folder`);
    }
  }

  private pathInside(path: string, entryName: string): string {
    if (path.length > MAX_PATH_LENGTH) throw this.refusal(entryName, "has too long a name");
    const parts = partsOf(path);
    if (isAbsolute(path) || parts.includes("..")) throw this.refusal(entryName, "points outside the archive's folder");
    return parts.join("/");
  }

  private addFolders(innermost: string, entryName: string): string[] {
    const added = [];
    let folder = innermost;
    for (; !this.kinds.has(folder); folder = parentOf(folder)) added.push(folder);
    if (this.kinds.get(folder) !== "folder") {
      throw this.refusal(entryName, `needs ${preview(folder)} as a folder, but that is a ${this.kinds.get(folder)}`);
    }
    for (const path of added) this.kinds.set(path, "folder");
    return added.reverse();
  }

  /** A later file replaces an earlier one of its name, as `tar --append` intends. Nothing else may be replaced. */
  private addLeaf(path: string, entry: ArchiveEntry): void {
    const kind = entry.kind === "symlink" ? "symlink" : "file";
    if ((this.kinds.get(path) ?? kind) !== kind) throw this.refusal(entry.name, "appears twice, as different things");
    if (entry.linkTarget.length > MAX_PATH_LENGTH) throw this.refusal(entry.name, "has too long a target");
    if (entry.kind === "hardlink") this.hardLinkSource(entry);
    if (entry.kind === "symlink") this.symlinks.set(path, entry.linkTarget);
    this.kinds.set(path, kind);
  }

  private count(entries: number, bytes: number): void {
    this.entries += entries;
    this.bytes += bytes;
    const { archiveMaxBytes, archiveMaxEntries } = clientProperties;
    if (this.bytes > this.maxBytes) throw this.tooLarge(formatBytes(this.maxBytes), archiveMaxBytes.name);
    if (this.entries > this.maxEntries) throw this.tooLarge(plural(this.maxEntries, "item"), archiveMaxEntries.name);
  }

  private tooLarge(limit: string, property: string): HowdahError {
    const message = `${this.archive} unpacks to more than ${limit}. If that is as it should be, raise ${property}.`;
    return new HowdahError("ARCHIVE_TOO_LARGE", message);
  }

  private refusal(entryName: string, problem: string): HowdahError {
    const message = `In ${this.archive}, the entry ${preview(entryName)} ${problem}. Make the archive again without that.`;
    return new HowdahError("ARCHIVE_BAD_ENTRY", message);
  }
}

function partsOf(path: string): string[] {
  return path
    .replaceAll(sep, "/")
    .split("/")
    .filter((part) => part !== "" && part !== ".");
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** The spelling under which macOS and Windows take two names to be one. */
function folded(path: string): string {
  return path.normalize().toLowerCase();
}
