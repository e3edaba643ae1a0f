// A job's staging folder, on the runner's file system: what the client puts there for the tasks.
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import type { FileSystem } from "../fs/file-system.js";
import { fileSystemFor } from "../fs/index.js";
import { baseName, isLocal, joinPath, userName } from "../fs/path.js";
import { ownedFolder, privateFolder } from "../fs/scratch.js";

/** Tasks may read and run a staged file, but not change it, as on a NodeManager. */
const LOCAL_MODE = 0o500;
const CLUSTER_MODE = 0o644;

export interface StagingArea {
  /** `<root>/<user>/.staging`. */
  readonly path: string;
  /** As the area's file system knows them. */
  readonly user: string;
}

/** Whoever owns the area could replace a job's code, so it must be the user's own. */
export async function makeStagingArea(root: string, conf: Configuration): Promise<StagingArea> {
  if (isLocal(root)) return { path: privateFolder(joinPath(root, userName(), ".staging")), user: userName() };
  const hdfs = await (await import("../fs/webhdfs/webhdfs.js")).webHdfsFor(root, conf);
  const user = await hdfs.user();
  const path = joinPath(root, user, ".staging");
  if (!(await hdfs.stat(path))) await hdfs.mkdirs(path, 0o700);
  const owner = (await hdfs.stat(path))?.owner;
  if (owner === user) return { path, user };
  throw new HowdahError(
    "NOT_PRIVATE",
    `The staging area ${path} belongs to ${owner}, not to ${user}. Have it removed, or choose another ` +
      "yarn.app.mapreduce.am.staging-dir.",
  );
}

export class Staging {
  private constructor(
    private readonly fs: FileSystem,
    private readonly conf: Configuration,
    private readonly signal: AbortSignal,
    readonly folder: string,
  ) {}

  /** Once `signal` aborts, uploads throw its reason. */
  static async create(area: string, jobId: string, conf: Configuration, signal: AbortSignal): Promise<Staging> {
    const fs = await fileSystemFor(area, conf);
    if (isLocal(area)) return new Staging(fs, conf, signal, ownedFolder(area, jobId));
    await fs.mkdirs(joinPath(area, jobId), 0o700);
    return new Staging(fs, conf, signal, joinPath(area, jobId));
  }

  /** Copies a qualified file or folder to `name` in the staging folder, and returns the copy's path. */
  async upload(source: string, name: string): Promise<string> {
    const from = await fileSystemFor(source, this.conf);
    if (!(await from.stat(source))?.isDirectory) return this.store(name, from.read(source));
    const target = joinPath(this.folder, name);
    await this.fs.mkdirs(target);
    for (const { path } of await from.list(source)) await this.upload(path, `${name}/${baseName(path)}`);
    return target;
  }

  /** Writes a file that every node will fetch, and returns its path. */
  async store(name: string, chunks: AsyncIterable<Uint8Array>): Promise<string> {
    const target = joinPath(this.folder, name);
    await this.fs.write(target, untilAborted(chunks, this.signal), {
      mode: isLocal(target) ? LOCAL_MODE : CLUSTER_MODE,
      replication: this.conf.read(clientProperties.submitReplication),
    });
    this.signal.throwIfAborted();
    return target;
  }

  async write(name: string, text: string): Promise<void> {
    await this.fs.write(joinPath(this.folder, name), [Buffer.from(text)], { mode: CLUSTER_MODE });
  }

  async remove(): Promise<void> {
    await this.fs.delete(this.folder);
  }
}

async function* untilAborted(chunks: AsyncIterable<Uint8Array>, signal: AbortSignal): AsyncIterable<Uint8Array> {
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    yield chunk;
  }
}
