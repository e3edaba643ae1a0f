// What a job that has ended leaves on the cluster: its history and its attempts' reports, to read and to clear away.
import { buffer } from "node:stream/consumers";
import { MB } from "../../base/display.js";
import { errorCode, errorMessage } from "../../base/errors.js";
import { warn } from "../../base/log.js";
import type { Configuration } from "../../conf/configuration.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import type { FileSystem } from "../../fs/file-system.js";
import { fileSystemFor } from "../../fs/index.js";
import { joinPath, qualify } from "../../fs/path.js";
import { addDetails } from "../../history/details.js";
import { parseJhist } from "../../history/jhist-reader.js";
import type { JobReport } from "../../history/model.js";
import { formatTaskId, parseAttemptId } from "../../model/ids.js";
import type { Failure } from "../../task/failure.js";
import { type AttemptReport, AttemptReports, namesIn } from "./attempt-reports.js";
import { explainDiagnostics } from "./diagnostics.js";
import { MapReduceApi, phasesOf } from "./mapreduce-api.js";

/** Some 130,000 tasks. Past that, only the history server is asked. */
const MAX_JHIST_BYTES = 1024 * MB;

export interface Findings {
  /** Undefined if the job's master never got as far as writing history, or that is out of reach. */
  readonly recorded: Pick<JobReport, "map" | "reduce" | "counters"> | undefined;
  /** The likeliest cause, in case the job failed. */
  readonly failure: Failure;
  readonly jhist: Buffer | undefined;
  readonly reports: readonly AttemptReport[];
}

export class JobRemains {
  private readonly reports: AttemptReports;

  constructor(
    fs: FileSystem,
    private readonly job: { jobId: string; user: string; stagingFolder: string; conf: Configuration },
  ) {
    this.reports = new AttemptReports(fs, job.stagingFolder);
  }

  /** `diagnostics` are the application's. */
  async examine(diagnostics: string): Promise<Findings> {
    const { jobId } = this.job;
    const [jhist, reports] = await Promise.all([
      orNothing(() => this.readJhist()),
      orNothing(() => this.reports.readAll()),
    ]);
    const history = jhist && (await orNothing(async () => parseJhist(jhist, `The history of ${jobId}`)));
    if (history) addDetails(history, reports ?? []);
    const reported = history?.failure?.attemptId ? history.failure : failureOfNamedTask(diagnostics, reports ?? []);
    const isExplained = reported && reported.code !== "REPORTED";
    return {
      recorded: history && !history.damage ? history : await orNothing(() => this.askHistoryServer()),
      failure: isExplained
        ? reported
        : explainDiagnostics(reported?.message ?? diagnostics, jobId, reported?.attemptId),
      jhist,
      reports: reports ?? [],
    };
  }

  /** Removes the staging folder, the reports and the qualified `others`. Never throws. */
  async remove(...others: string[]): Promise<void> {
    const { stagingFolder, conf } = this.job;
    for (const path of [...others, stagingFolder, this.reports.folder]) {
      await (await fileSystemFor(path, conf)).delete(path).catch((error) => {
        warn(`Could not clean up after the job: ${errorMessage(error)}`);
      });
    }
  }

  /** The history server moves the file away within minutes, to where only it can read it. */
  private async readJhist(): Promise<Buffer | undefined> {
    const { jobId, user, conf } = this.job;
    const folder = joinPath(qualify(conf.read(yarnProperties.finishedHistory), conf), user);
    const fs = await fileSystemFor(folder, conf);
    const name = (await namesIn(fs, folder)).find((name) => name.startsWith(`${jobId}-`) && name.endsWith(".jhist"));
    const file = name ? await fs.stat(joinPath(folder, name)) : undefined;
    const bytes = file && file.length <= MAX_JHIST_BYTES ? await buffer(fs.read(file.path)) : undefined;
    // A Java job's is binary by default.
    return bytes?.toString("latin1", 0, 9) === "Avro-Json" ? bytes : undefined;
  }

  private async askHistoryServer(): Promise<Findings["recorded"]> {
    const server = MapReduceApi.ofHistoryServer(this.job.jobId, this.job.conf);
    const job = await server.job();
    return job && { ...phasesOf(job), counters: await server.counters() };
  }
}

/** The master's diagnostics name the task that failed the job. */
function failureOfNamedTask(diagnostics: string, reports: readonly AttemptReport[]): Failure | undefined {
  return reports.findLast(({ id, failure }) => failure && diagnostics.includes(formatTaskId(parseAttemptId(id))))
    ?.failure;
}

/** How a job ended is known already, and does not change because more cannot be learned. */
function orNothing<T>(find: () => Promise<T>): Promise<T | undefined> {
  return find().catch((error) => {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  });
}
