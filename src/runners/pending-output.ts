// Makes a job's output folder appear whole or not at all.
//
// The files gather in a hidden folder beside the output, so that one rename publishes them:
//   .<name>.<job id>/attempts/   what attempts are writing, if the output is on this machine
//                   /new/        the files of the attempts that count
//                   /old/        the output that is being replaced, between the two renames
import { existsSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { outputProperties } from "../conf/properties/output.js";
import { BackgroundSync, syncToDisk } from "../fs/background-sync.js";
import type { FileSystem } from "../fs/file-system.js";
import { fileSystemFor } from "../fs/index.js";
import { baseName, isLocal, joinPath, parentPath } from "../fs/path.js";
import { abandonedFolders, markOwned, removeFolder } from "../fs/scratch.js";

export const GATHERED = "new";

function pendingPrefix(outputPath: string): string {
  return `.${baseName(outputPath).slice(0, 60)}.`;
}

/** The hidden folder beside the output. */
export function pendingFolder(outputPath: string, jobId: string): string {
  return joinPath(parentPath(outputPath), pendingPrefix(outputPath) + jobId);
}

/** Removes what crashed jobs left beside a local output, and puts back an output that one had moved aside. */
export function recoverOutput(outputPath: string): void {
  const parent = parentPath(outputPath);
  if (!isLocal(outputPath) || !existsSync(parent)) return;
  for (const folder of abandonedFolders(parent, `${pendingPrefix(outputPath)}job_local`)) {
    const old = join(folder, "old");
    const wasCutShort = existsSync(old) && existsSync(join(folder, GATHERED));
    for (const name of wasCutShort ? readdirSync(old) : []) {
      if (!existsSync(join(parent, name))) renameSync(join(old, name), join(parent, name));
    }
    removeFolder(folder);
  }
}

export class PendingOutput {
  /** Local files and folders that must reach the disk before the rename does. */
  private readonly unsynced = new BackgroundSync();
  private readonly gathered: string;

  private constructor(
    private readonly fs: FileSystem,
    private readonly conf: Configuration,
    private readonly outputPath: string,
    private readonly folder: string,
    /** Where attempts write. */
    readonly attemptsFolder: string,
  ) {
    this.gathered = joinPath(folder, GATHERED);
  }

  static async create(outputPath: string, jobId: string, scratch: string, conf: Configuration): Promise<PendingOutput> {
    const fs = await fileSystemFor(outputPath, conf);
    const folder = pendingFolder(outputPath, jobId);
    const attempts = join(isLocal(folder) ? folder : scratch, "attempts");
    const pending = new PendingOutput(fs, conf, outputPath, folder, attempts);
    await fs.mkdirs(pending.gathered);
    if (isLocal(folder)) markOwned(folder);
    return pending;
  }

  /** Takes the files of a task's successful attempt. */
  async adopt(attemptFolder: string, files: readonly string[]): Promise<void> {
    for (const name of files) {
      const from = join(attemptFolder, name);
      const to = joinPath(this.gathered, name);
      if (isLocal(to)) {
        await this.fs.mkdirs(parentPath(to));
        await this.fs.rename(from, to);
        for (let path = to; path !== this.gathered; path = parentPath(path)) this.unsynced.add(path);
      } else {
        await this.fs.write(to, (await fileSystemFor(from, this.conf)).read(from));
      }
    }
    if (files.length > 0) removeFolder(attemptFolder);
  }

  /** Gets everything onto the disk. Only `publish` is left after this, and that is quick. */
  async seal(): Promise<void> {
    if (this.conf.read(outputProperties.markSuccess)) await this.fs.write(joinPath(this.gathered, "_SUCCESS"), []);
    if (isLocal(this.gathered)) this.unsynced.add(this.gathered);
    await this.unsynced.finish();
  }

  async publish(): Promise<void> {
    const { fs, outputPath } = this;
    const old = joinPath(this.folder, "old", baseName(outputPath));
    const replacing = this.conf.read(outputProperties.overwrite) && (await fs.stat(outputPath)) !== undefined;
    if (replacing) {
      await fs.mkdirs(parentPath(old));
      await fs.rename(outputPath, old);
    }
    try {
      await fs.rename(this.gathered, outputPath);
    } catch (cause) {
      if (await fs.stat(outputPath)) {
        const problem = `${outputPath} appeared while the job ran, perhaps from another job, and was left as it is.`;
        throw new HowdahError("OUTPUT_EXISTS", `${problem} Choose another output folder.`, { cause });
      }
      if (replacing) await fs.rename(old, outputPath);
      throw cause;
    }
    if (isLocal(outputPath)) await syncToDisk(parentPath(outputPath));
  }

  async remove(): Promise<void> {
    await this.fs.delete(this.folder);
  }
}
