// The client's path from a defined job to a running one, in the order of Hadoop's JobSubmitter, for any runner.
import { hostname } from "node:os";
import { checkProperties } from "../conf/check.js";
import type { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import { configurationXml } from "../conf/xml-writer.js";
import { userName } from "../fs/path.js";
import type { JobDefinition } from "../model/definition.js";
import type { JobPlan, PlannedMap, StagedBundle } from "../runners/plan.js";
import type { Runner, RunningJob } from "../runners/runner.js";
import { prepareOutputs } from "../task/outputs.js";
import { codeOf, type JobCode } from "./job-code.js";
import type { JobInputs } from "./job-inputs.js";
import { checkOutput } from "./output-check.js";
import { Staging } from "./staging.js";

/** What a job would do. */
export interface DryRun {
  readonly name: string;
  readonly maps: readonly PlannedMap[];
  readonly reduces: number;
  readonly outputPath: string;
}

export class JobSubmitter {
  constructor(
    private readonly definition: JobDefinition,
    private readonly conf: Configuration,
    private readonly inputs: JobInputs,
  ) {}

  async submit(runner: Runner): Promise<RunningJob> {
    const { definition, conf } = this;
    const { name, code, outputPath, reduces } = await this.check();
    const user = userName();
    const area = await Staging.makeArea(runner.stagingRoot(), user, conf);
    this.record("mapreduce.job.submithostname", hostname());
    const jobId = await runner.newJobId();
    const staging = await Staging.create(area, jobId, conf);
    try {
      await runner.obtainAccess([staging.folder, outputPath, ...this.inputs.paths]);
      const bundle = await this.uploadBundle(staging, code);
      const maps = await this.inputs.planMaps();
      await runner.writeSplits(staging.folder, maps);
      this.record("mapreduce.job.maps", String(maps.length));
      this.record("mapreduce.job.name", name);
      this.record("mapreduce.job.user.name", user);
      const stagingFolder = staging.folder;
      const plan: JobPlan = {
        jobId,
        name,
        user,
        definition,
        conf,
        stagingFolder,
        bundle,
        cache: [],
        maps,
        reduces,
        outputPath,
      };
      await staging.write("job.xml", configurationXml(await runner.jobProperties(plan)));
      return await runner.submit(plan);
    } catch (error) {
      // If the file system is what failed, that first error is the one to report.
      await staging.remove().catch(() => {});
      throw error;
    }
  }

  async dryRun(): Promise<DryRun> {
    const { name, outputPath, reduces } = await this.check();
    return { name, maps: await this.inputs.planMaps(), reduces, outputPath };
  }

  /** All that can be refused before anything is staged. */
  private async check(): Promise<{ name: string; code: JobCode; outputPath: string; reduces: number }> {
    const { definition, conf, inputs } = this;
    await checkProperties(conf);
    const outputPath = await checkOutput(conf, async () => [
      ...inputs.paths,
      ...(await inputs.files()).map(({ path }) => path),
    ]);
    await prepareOutputs(definition, conf);
    const code = await codeOf(definition);
    const name = conf.read(jobProperties.name) ?? definition.name ?? code.fileName;
    return { name, code, outputPath, reduces: conf.read(jobProperties.reduces) };
  }

  private async uploadBundle(staging: Staging, { folder, main, ordinal }: JobCode): Promise<StagedBundle> {
    return { folder: await staging.upload(folder, "job"), main, ordinal };
  }

  private record(name: string, value: string): void {
    this.conf.set(name, value, "the submitter");
  }
}
