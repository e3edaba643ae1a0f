// What an attempt has to tell the client and Pipes has no message for, as one file on HDFS for each such attempt.
// The folder lies beside the job's staging folder, because the master removes that one before anyone could read it.
import { text } from "node:stream/consumers";
import { mapInParallel } from "../../base/concurrency.js";
import { errorCode } from "../../base/errors.js";
import type { FileSystem } from "../../fs/file-system.js";
import { baseName, joinPath } from "../../fs/path.js";
import type { Failure } from "../../task/failure.js";
import type { HotKey } from "../../task/work.js";

const READS_AT_ONCE = 16;

export interface AttemptReport {
  /** The attempt's. */
  readonly id: string;
  readonly failure?: Failure;
  readonly hotKeys?: readonly HotKey[];
  /** The text of a .cpuprofile. */
  readonly profile?: string;
}

export class AttemptReports {
  readonly folder: string;

  constructor(
    private readonly fs: FileSystem,
    stagingFolder: string,
  ) {
    this.folder = `${stagingFolder}.reports`;
  }

  async write(report: AttemptReport): Promise<void> {
    await this.fs.write(joinPath(this.folder, report.id), [Buffer.from(JSON.stringify(report))], { mode: 0o600 });
  }

  /** Undefined if the attempt left none, or was killed while it wrote it. */
  async read(attemptId: string): Promise<AttemptReport | undefined> {
    try {
      return JSON.parse(await text(this.fs.read(joinPath(this.folder, attemptId))));
    } catch (error) {
      if (errorCode(error) === "ENOENT" || error instanceof SyntaxError) return undefined;
      throw error;
    }
  }

  async readAll(): Promise<AttemptReport[]> {
    const reports = await mapInParallel(await namesIn(this.fs, this.folder), READS_AT_ONCE, (id) => this.read(id));
    return reports.filter((report) => report !== undefined);
  }
}

/** None if the folder is not there. */
export async function namesIn(fs: FileSystem, folder: string): Promise<string[]> {
  try {
    return (await fs.list(folder)).map(({ path }) => baseName(path));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  }
}
