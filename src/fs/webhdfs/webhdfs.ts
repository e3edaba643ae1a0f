// HDFS as a FileSystem, over WebHDFS. name-node.ts makes the calls, and transfer.ts moves the bytes.
import { formatCount } from "../../base/display.js";
import { errorCode, HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { hdfsProperties } from "../../conf/properties/hdfs.js";
import type { BlockLocation, FileStatus, FileSystem, WriteOptions } from "../file-system.js";
import type { Chunks } from "../http/request.js";
import type { DelegationToken } from "../http/tokens.js";
import { baseName, compareNames, contains, joinPath, parentPath, parsePath, rootPath } from "../path.js";
import { tokenServiceOf } from "./addresses.js";
import { NameNode } from "./name-node.js";
import { Transfer } from "./transfer.js";

interface Inode {
  readonly pathSuffix: string;
  readonly type: "FILE" | "DIRECTORY";
  /** Stays the same through a rename, and changes when the file is overwritten. */
  readonly fileId: number;
  readonly length: number;
  readonly blockSize: number;
  readonly modificationTime: number;
  readonly permission: string;
  readonly owner: string;
}

interface Listing {
  readonly partialListing: { FileStatuses: { FileStatus: Inode[] } };
  readonly remainingEntries: number;
}

interface LocatedBlocks {
  readonly locatedBlocks: { startOffset: number; block: { numBytes: number }; locations: { hostName: string }[] }[];
}

const TOKEN_KINDS: Record<string, string> = {
  hdfs: "HDFS_DELEGATION_TOKEN",
  webhdfs: "WEBHDFS delegation",
  swebhdfs: "SWEBHDFS delegation",
};

/** Kept so that later calls know the active NameNode and reuse its cookie. */
const opened = new WeakMap<Configuration, Map<string, WebHdfs>>();

/** The file system that holds `path`. */
export async function webHdfsFor(path: string, conf: Configuration): Promise<WebHdfs> {
  const root = rootPath(path);
  const byRoot = opened.get(conf) ?? new Map<string, WebHdfs>();
  opened.set(conf, byRoot);
  if (!byRoot.has(root)) byRoot.set(root, new WebHdfs(root, await NameNode.of(root, conf), conf));
  return byRoot.get(root)!;
}

export class WebHdfs implements FileSystem {
  constructor(
    private readonly root: string,
    private readonly nameNode: NameNode,
    private readonly conf: Configuration,
  ) {}

  async stat(path: string): Promise<FileStatus | undefined> {
    const inode = await this.inodeIfPresent(path);
    return inode && toStatus(path, inode);
  }

  async list(folder: string): Promise<FileStatus[]> {
    const entries: FileStatus[] = [];
    for (let last: string | undefined; ; ) {
      // In lower case: a capital in a parameter's name makes the NameNode decode every value twice.
      const page = await this.nameNode.ask<Listing>("LISTSTATUS_BATCH", folder, { startafter: last });
      for (const inode of page.partialListing.FileStatuses.FileStatus) {
        if (!inode.pathSuffix) throw new HowdahError("ENOTDIR", `${folder} is a file. Name a folder.`);
        entries.push(toStatus(joinPath(folder, inode.pathSuffix), inode));
        last = inode.pathSuffix;
      }
      // HDFS compares signed bytes, which puts non-ASCII names first.
      if (page.remainingEntries === 0) return entries.sort((a, b) => compareNames(a.path, b.path));
    }
  }

  async blockLocations(file: FileStatus): Promise<BlockLocation[]> {
    const range = { offset: 0, length: file.length };
    const { locatedBlocks } = await this.nameNode.ask<LocatedBlocks>("GET_BLOCK_LOCATIONS", file.path, range);
    return locatedBlocks.map(({ startOffset, block, locations }) => ({
      offset: startOffset,
      length: block.numBytes,
      hosts: locations.map((location) => location.hostName),
    }));
  }

  async *read(path: string, start = 0, end = Infinity): AsyncIterable<Buffer> {
    const file = await this.inodeIfPresent(path);
    if (!file) throw new HowdahError("ENOENT", `Cannot read ${path}, which does not exist. Check the path.`);
    if (file.type === "DIRECTORY") throw new HowdahError("NOT_A_FILE", `${path} is a folder. Name a file in it.`);
    // A file that is still being written may hold more than its length says, so even an "empty" one is opened.
    if (start >= end || (start > 0 && start >= file.length)) return;
    yield* new Transfer(this.nameNode, path, this.conf).download(start, end, file.length, async () => {
      const now = await this.inodeIfPresent(path);
      if (now?.fileId === file.fileId && now.length >= file.length) return;
      throw new HowdahError("FILE_CHANGED", `${path} was replaced while it was being read. Try again.`);
    });
  }

  async write(
    path: string,
    chunks: Chunks,
    { overwrite = false, mode, replication }: WriteOptions = {},
  ): Promise<void> {
    if (!overwrite && (await this.inodeIfPresent(path))) {
      throw new HowdahError("EEXIST", `Cannot write ${path}, which exists. Remove it, or choose another name.`);
    }
    const query = { overwrite, permission: mode?.toString(8), replication };
    const sent = await new Transfer(this.nameNode, path, this.conf).upload(chunks, query);
    const stored = (await this.inodeIfPresent(path))?.length ?? 0;
    if (stored === sent) return;
    throw new HowdahError(
      "SHORT_WRITE",
      `HDFS holds ${formatCount(stored)} bytes of ${path}, but ${formatCount(sent)} were sent. ` +
        "Check that nothing else writes to it, and try again.",
    );
  }

  async mkdirs(path: string, mode?: number): Promise<void> {
    await this.nameNode.ask("MKDIRS", path, { permission: mode?.toString(8) });
  }

  async rename(from: string, to: string): Promise<void> {
    const source = await this.inodeIfPresent(from);
    try {
      // With any option, HDFS says why it fails, and does not move `from` into a folder at `to`.
      await this.nameNode.ask("RENAME", from, { destination: parsePath(to).pathname, renameoptions: "NONE" });
    } catch (error) {
      // If a reply was lost in a failover, the call was repeated after it had worked.
      const isDone =
        source && errorCode(error) === "ENOENT" && (await this.inodeIfPresent(to))?.fileId === source.fileId;
      if (!isDone) throw error;
    }
  }

  async delete(path: string): Promise<void> {
    await this.nameNode.ask("DELETE", path, { recursive: true });
  }

  /** The bytes of all files below `folder`, counted by the NameNode. */
  async totalLength(folder: string): Promise<number> {
    return (await this.nameNode.ask<{ length: number }>("GETCONTENTSUMMARY", folder)).length;
  }

  /** Where `path` is now. Undefined, and nothing is moved, if the cluster keeps no trash or `path` is in it already. */
  async moveToTrash(path: string): Promise<string | undefined> {
    const { trashInterval } = await this.nameNode.ask<{ trashInterval: number }>("GETSERVERDEFAULTS", this.root);
    if (trashInterval === 0 && this.conf.read(hdfsProperties.trashInterval) === 0) return undefined;
    const trash = this.root + parsePath(await this.nameNode.ask<string>("GETTRASHROOT", path)).pathname.slice(1);
    if (contains(trash, path)) return undefined;
    if (contains(path, trash)) {
      throw new HowdahError("INVALID_PATH", `${path} holds the trash, so it cannot go there. Add -skipTrash.`);
    }
    const usual = `${trash}/Current${parsePath(path).pathname}`;
    const destination = (await this.stat(usual)) ? usual + Date.now() : usual;
    await this.mkdirs(trash, 0o700);
    await this.mkdirs(parentPath(destination));
    await this.rename(path, destination);
    return destination;
  }

  /** The short name that the cluster knows this user by. With Kerberos it comes from the ticket. */
  async user(): Promise<string> {
    return baseName(await this.nameNode.ask<string>("GETHOMEDIRECTORY", this.root));
  }

  /** A token that lets a job's containers act as this user, and that `renewer` may renew. */
  async delegationToken(renewer: string): Promise<DelegationToken> {
    const kind = TOKEN_KINDS[parsePath(this.root).scheme]!;
    const service = await tokenServiceOf(this.root, this.conf);
    const query = { renewer, kind, service };
    const { urlString } = await this.nameNode.ask<{ urlString: string }>("GETDELEGATIONTOKEN", this.root, query);
    return { kind, service, urlString };
  }

  private async inodeIfPresent(path: string): Promise<Inode | undefined> {
    try {
      return await this.nameNode.ask<Inode>("GETFILESTATUS", path);
    } catch (error) {
      if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
      throw error;
    }
  }
}

function toStatus(path: string, { type, length, blockSize, modificationTime, permission, owner }: Inode): FileStatus {
  const mode = Number.parseInt(permission, 8);
  return { path, isDirectory: type === "DIRECTORY", length, blockSize, modificationTime, mode, owner };
}
