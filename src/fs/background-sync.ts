// Gets files onto the disk while other work goes on, so that little is left to wait for at the end.
import { open } from "node:fs/promises";
import { mapInParallel } from "../base/concurrency.js";
import { errorCode } from "../base/errors.js";
import { explainDiskError } from "./disk.js";

const SYNCS_AT_ONCE = 8;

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
