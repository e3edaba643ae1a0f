// A cluster job's output folder. Hadoop's committer fills it; the client reserves it first, and removes it if the job
// does not succeed. With --overwrite the committer fills a hidden folder, which replaces the old output at the end.
import { outputProperties } from "../../conf/properties/output.js";
import { joinPath } from "../../fs/path.js";
import { GATHERED, PendingOutput, pendingFolder } from "../pending-output.js";
import type { JobPlan } from "../plan.js";

export class ClusterOutput {
  /** The folder that the job makes, and that can go if the job fails. */
  readonly ownFolder: string;
  /** Where the committer puts the tasks' files. */
  readonly committedFolder: string;
  private readonly isReplacing: boolean;
  private pending: PendingOutput | undefined;

  constructor(private readonly plan: JobPlan) {
    const { conf, outputPath, jobId } = plan;
    this.isReplacing = conf.read(outputProperties.overwrite);
    this.ownFolder = this.isReplacing ? pendingFolder(outputPath, jobId) : outputPath;
    this.committedFolder = this.isReplacing ? joinPath(this.ownFolder, GATHERED) : outputPath;
  }

  /** Makes `ownFolder`. Of two jobs with one output, only one gets past this. */
  async reserve(): Promise<void> {
    const { conf, outputPath, jobId } = this.plan;
    const pending = await PendingOutput.create(outputPath, jobId, "", conf);
    if (this.isReplacing) this.pending = pending;
    else await pending.publish().finally(() => pending.remove());
  }

  /** Call once the job has succeeded. */
  async publish(): Promise<void> {
    await this.pending?.publish();
    await this.pending?.remove();
  }
}
