// A job's staging folder, on the runner's file system: what the client puts there for the tasks.
import type { Configuration } from "../conf/configuration.js";
import type { FileSystem } from "../fs/file-system.js";
import { fileSystemFor } from "../fs/index.js";
import { baseName, isLocal, joinPath } from "../fs/path.js";
import { ownedFolder, privateFolder } from "../fs/scratch.js";

export class Staging {
  private constructor(
    private readonly fs: FileSystem,
    private readonly conf: Configuration,
    readonly folder: string,
  ) {}

  /** Makes the user's staging area, `<root>/<user>/.staging`, and returns its path. */
  static async makeArea(root: string, user: string, conf: Configuration): Promise<string> {
    const area = joinPath(root, user, ".staging");
    if (isLocal(area)) return privateFolder(area);
    await (await fileSystemFor(area, conf)).mkdirs(area, 0o700);
    return area;
  }

  static async create(area: string, jobId: string, conf: Configuration): Promise<Staging> {
    const staging = new Staging(await fileSystemFor(area, conf), conf, joinPath(area, jobId));
    if (isLocal(area)) ownedFolder(area, jobId);
    else await staging.fs.mkdirs(staging.folder, 0o700);
    return staging;
  }

  /** Copies a qualified file or folder to `name` in the staging folder, and returns the copy's path. */
  async upload(source: string, name: string): Promise<string> {
    const from = await fileSystemFor(source, this.conf);
    const target = joinPath(this.folder, name);
    const status = await from.stat(source);
    if (status?.isDirectory) {
      await this.fs.mkdirs(target);
      for (const { path } of await from.list(source)) await this.upload(path, `${name}/${baseName(path)}`);
    } else {
      await this.fs.write(target, from.read(source));
    }
    return target;
  }

  async write(name: string, text: string): Promise<void> {
    await this.fs.write(joinPath(this.folder, name), [Buffer.from(text)]);
  }

  async remove(): Promise<void> {
    await this.fs.delete(this.folder);
  }
}
