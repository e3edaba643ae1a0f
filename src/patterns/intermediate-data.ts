// The folders that pass records between the jobs of one JobControl. They lie in the runner's staging area, which is
// private and which its tasks can reach.
import { errorMessage, HowdahError } from "../base/errors.js";
import { warn } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { fileSystemFor } from "../fs/index.js";
import { joinPath, toUri } from "../fs/path.js";
import { runnerFor } from "../job/choose-runner.js";
import { makeStagingArea, Staging } from "../job/staging.js";
import { type ControlledJob, label } from "./controlled-job.js";

export class IntermediateData {
  private root: Promise<Staging> | undefined;
  private readonly folders = new Map<ControlledJob, string>();
  private readonly removed = new Set<ControlledJob>();

  constructor(private readonly conf: Configuration) {}

  /** Gives `job` its producers' folders to read, and a folder to write if it has none. */
  async connect(job: ControlledJob): Promise<void> {
    for (const [producer, input] of job.producers) {
      if (this.removed.has(producer)) {
        throw new HowdahError(
          "OUTPUT_REMOVED",
          `The output of ${label(producer)} was removed after its first readers had run. Call keep() on that job.`,
        );
      }
      job.addInputPath(asGlob(producer.outputPath!), input);
    }
    if (job.outputPath) return;
    this.root ??= this.createRoot();
    const folder = joinPath((await this.root).folder, String(this.folders.size));
    this.folders.set(job, folder);
    job.setOutputPath(toUri(folder));
  }

  /** Removes what `finished` has read, unless another of `jobs` still needs it. */
  async release(finished: ControlledJob, jobs: readonly ControlledJob[]): Promise<void> {
    const unfinished = jobs.filter(({ controlState }) => controlState !== "SUCCESS");
    for (const [producer] of finished.producers) {
      const folder = this.folders.get(producer);
      if (!folder || producer.kept || unfinished.some(({ dependencies }) => dependencies.has(producer))) continue;
      this.removed.add(producer);
      await (await fileSystemFor(folder, this.conf)).delete(folder);
    }
  }

  async removeAll(): Promise<void> {
    const root = await this.root?.catch(() => undefined);
    await root?.remove().catch((error) => warn(`Could not remove ${root.folder}: ${errorMessage(error)}`));
  }

  private async createRoot(): Promise<Staging> {
    const { conf } = this;
    const area = await makeStagingArea((await runnerFor(conf)).stagingRoot(), conf);
    return Staging.create(area.path, `intermediate-${crypto.randomUUID()}`, conf, new AbortController().signal);
  }
}

/** An input path is a pattern, and an output path is not. */
function asGlob(path: string): string {
  return path.replace(/[\\*?[\]{}]/g, "\\$&");
}
