// Gets files onto the disk while other work goes on, so that little is left to wait for at the end.
import { readdirSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { mapInParallel } from "../base/concurrency.js";
import { MB } from "../base/display.js";
import { errorCode } from "../base/errors.js";
import { explainDiskError } from "./disk.js";

const SYNCS_AT_ONCE = 8;
const LOOK_MS = 100;
const WORTH_SYNCING = 16 * MB;

/** For a file or a folder. */
export async function syncToDisk(path: string): Promise<void> {
  const file = await open(path, "r");
  try {
    await file.sync();
  } catch (error) {
    // Some network and shared file systems have no way to sync a folder.
    if (errorCode(error) !== "EINVAL") throw explainDiskError(error, path);
  } finally {
    await file.close();
  }
}

export class BackgroundSync {
  private readonly waiting = new Set<string>();
  private latest: Promise<unknown> = Promise.resolve();

  /** The path must stay where it is until `finish`. */
  add(path: string): void {
    if (this.waiting.size === 0) {
      this.latest = this.latest.then(() => {
        const paths = [...this.waiting];
        this.waiting.clear();
        return mapInParallel(paths, SYNCS_AT_ONCE, syncToDisk);
      });
      // The system reports a failed write only once, so the error is kept for `finish`.
      this.latest.catch(() => {});
    }
    this.waiting.add(path);
  }

  async finish(): Promise<void> {
    await this.latest;
  }
}

/** Awaits `writing`, and meanwhile syncs each file at the top of `folder` whenever it has grown by much. */
export async function syncWhileWritten<T>(folder: string, writing: Promise<T>): Promise<T> {
  const unsynced = new BackgroundSync();
  const syncedSizes = new Map<string, number>();
  const timer = setInterval(() => {
    for (const [path, size] of sizesIn(folder)) {
      if (size - (syncedSizes.get(path) ?? 0) < WORTH_SYNCING) continue;
      syncedSizes.set(path, size);
      unsynced.add(path);
    }
  }, LOOK_MS).unref();
  try {
    return await writing;
  } finally {
    clearInterval(timer);
    await unsynced.finish();
  }
}

/** Empty while the folder cannot be read, as before its first file. That only leaves more for the last sync. */
function sizesIn(folder: string): [path: string, size: number][] {
  try {
    return readdirSync(folder).map((name) => [join(folder, name), statSync(join(folder, name)).size]);
  } catch {
    return [];
  }
}
