// Makes a job's output folder appear whole or not at all.
//
// The files gather in a hidden folder beside the output, so that one rename publishes them:
//   .<name>.<job id>/attempts/   what attempts are writing, if the output is on this machine
//                   /new/        the files of the attempts that count; gone once they are published
//                   /old/        the output that is being replaced, between the two renames
import { existsSync } from "node:fs";
import { join } from "node:path";
import { errorCode, errorMessage, HowdahError } from "../base/errors.js";
import { warn } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { outputProperties } from "../conf/properties/output.js";
import { BackgroundSync, syncToDisk } from "../fs/background-sync.js";
import type { FileStatus, FileSystem } from "../fs/file-system.js";
import { fileSystemFor } from "../fs/index.js";
import { baseName, isLocal, joinPath, parentPath } from "../fs/path.js";
import { abandonedFolders, removeFolder, withOwner } from "../fs/scratch.js";

export const GATHERED = "new";
const SET_ASIDE = "old";
/** What a rename says when another job has got in between. So does one onto a broken link, again and again. */
const LOST_RACE = new Set(["ENOENT", "EEXIST", "ENOTEMPTY"]);
const MAX_LOST_RACES = 10;

function pendingPrefix(outputPath: string): string {
  return `.${baseName(outputPath).slice(0, 50)}.`;
}

/** The hidden folder beside the output. */
export function pendingFolder(outputPath: string, jobId: string): string {
  const name = pendingPrefix(outputPath) + jobId;
  return joinPath(parentPath(outputPath), isLocal(outputPath) ? withOwner(name) : name);
}

/** Removes what crashed jobs left beside a local output, and puts back an output that one had moved aside. */
export async function recoverOutput(fs: FileSystem, outputPath: string): Promise<void> {
  const parent = parentPath(outputPath);
  if (!isLocal(outputPath) || !existsSync(parent)) return;
  for (const folder of abandonedFolders(parent, pendingPrefix(outputPath))) {
    await removePending(fs, folder).catch((error) => warn(`Could not clean up after a crash: ${errorMessage(error)}`));
  }
}

/** An output that was moved aside goes with the folder only if the new one has taken its place. */
async function removePending(fs: FileSystem, folder: string): Promise<void> {
  const setAside = joinPath(folder, SET_ASIDE);
  const isUnpublished = (await fs.stat(joinPath(folder, GATHERED))) && (await fs.stat(setAside));
  for (const { path } of isUnpublished ? await fs.list(setAside) : []) {
    await putBack(fs, path, joinPath(parentPath(folder), baseName(path)));
  }
  await fs.delete(folder);
}

async function putBack(fs: FileSystem, path: string, outputPath: string): Promise<void> {
  await fs.rename(path, outputPath).catch((cause) => {
    const problem = `The earlier output could not be put back at ${outputPath}.`;
    throw new HowdahError("OUTPUT_SET_ASIDE", `${problem} It is safe in ${path}: move or remove it.`, { cause });
  });
}

/** Throws unless `--overwrite` may replace what is at the output's path. */
export async function checkReplaceable(fs: FileSystem, existing: FileStatus): Promise<void> {
  if (await isJobOutput(fs, existing)) return;
  throw new HowdahError(
    "OUTPUT_EXISTS",
    `${existing.path} is not the output of a job, so --overwrite will not replace it. Choose another folder, or remove it yourself.`,
  );
}

/** It has the success marker, or nothing but what tasks write. */
async function isJobOutput(fs: FileSystem, folder: FileStatus): Promise<boolean> {
  if (!folder.isDirectory) return false;
  const entries = await fs.list(folder.path);
  if (entries.some(({ path }) => baseName(path) === "_SUCCESS")) return true;
  for (const entry of entries) {
    const isPart = /-[mr]-\d{5,}(\.|$)|^\.?part-\d{5,}(\.|$)|^_temporary$/.test(baseName(entry.path));
    if (!isPart && !(await isJobOutput(fs, entry))) return false;
  }
  return true;
}

export class PendingOutput {
  /** Local files and folders that must reach the disk before the rename does. */
  private readonly unsynced = new BackgroundSync();
  private readonly gathered: string;
  /** Where the earlier output is, once it has been moved. */
  private setAside: string | undefined;
  private lostRaces = 0;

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
    try {
      for (const name of [GATHERED, SET_ASIDE]) await fs.mkdirs(joinPath(folder, name));
    } catch (error) {
      if (isLocal(folder)) removeFolder(folder);
      throw error;
    }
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
    const { fs, outputPath, folder } = this;
    // Writing a file makes its folders again, so only this one shows that the files before it are gone.
    if (!(await fs.stat(joinPath(folder, SET_ASIDE)))) {
      throw new HowdahError("OUTPUT_LOST", `${folder} was removed while the job wrote to it. Run the job again.`);
    }
    try {
      while (!(await this.tryToPublish()));
    } catch (error) {
      if (this.setAside) await putBack(fs, this.setAside, outputPath);
      throw error;
    }
    if (!isLocal(outputPath)) return;
    // The output is whole and others may be reading it, so it is too late to fail.
    await syncToDisk(parentPath(outputPath)).catch((error) =>
      warn(`The output is complete, but a power cut could still undo it. ${errorMessage(error)}`),
    );
  }

  async remove(): Promise<void> {
    await removePending(this.fs, this.folder);
  }

  /** False if another job has just moved the output away, or put its own there. */
  private async tryToPublish(): Promise<boolean> {
    const { fs, outputPath } = this;
    const existing = await fs.stat(outputPath);
    if (existing && !this.conf.read(outputProperties.overwrite)) {
      const problem = `${outputPath} appeared while the job ran, perhaps from another job, and was left as it is.`;
      throw new HowdahError("OUTPUT_EXISTS", `${problem} Choose another output folder.`);
    }
    try {
      if (existing) {
        await checkReplaceable(fs, existing);
        const setAside = joinPath(this.folder, SET_ASIDE, baseName(outputPath));
        // What was set aside before has since been replaced by another job's output.
        this.setAside = undefined;
        await fs.delete(setAside);
        await fs.rename(outputPath, setAside);
        this.setAside = setAside;
      }
      await fs.rename(this.gathered, outputPath);
      return true;
    } catch (error) {
      if (LOST_RACE.has(errorCode(error) ?? "") && ++this.lostRaces < MAX_LOST_RACES && (await fs.stat(this.gathered)))
        return false;
      throw error;
    }
  }
}
