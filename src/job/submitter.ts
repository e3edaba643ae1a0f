// The client's path from a defined job to a running one, in the order of Hadoop's JobSubmitter, for any runner.
import { hostname } from "node:os";
import { errorMessage, HowdahError } from "../base/errors.js";
import { warn } from "../base/log.js";
import { checkProperties } from "../conf/check.js";
import type { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import { jobProperties } from "../conf/properties/job.js";
import { patternProperties } from "../conf/properties/patterns.js";
import { configurationXml } from "../conf/xml-writer.js";
import { contains } from "../fs/path.js";
import type { JobDefinition } from "../model/definition.js";
import { JobStatus } from "../runners/job-status.js";
import type { JobPlan, PlannedMap, StagedBundle } from "../runners/plan.js";
import type { Runner, RunningJob } from "../runners/runner.js";
import { prepareOutputs } from "../task/outputs.js";
import { describeUnshipped, MAIN_MODULE } from "./bundle/bundler.js";
import { codeOf, type JobCode } from "./job-code.js";
import type { JobInputs } from "./job-inputs.js";
import { checkNotInOutput, checkOutput } from "./output-check.js";
import { checkSettings } from "./settings-check.js";
import { checkSideFiles, type SideFile, stageSideFiles } from "./side-files.js";
import { makeStagingArea, Staging } from "./staging.js";
import { withWorkFolder } from "./work-folder.js";

/** What a job would do. */
export interface DryRun {
  readonly name: string;
  readonly maps: readonly PlannedMap[];
  readonly reduces: number;
  readonly outputPath: string;
}

interface CheckedJob {
  readonly name: string;
  readonly code: JobCode;
  readonly sideFiles: readonly SideFile[];
  readonly outputPath: string;
  readonly reduces: number;
}

export class JobSubmitter {
  constructor(
    private readonly definition: JobDefinition,
    private readonly conf: Configuration,
    private readonly inputs: JobInputs,
  ) {}

  /** If `killed` aborts before the runner has the job, the job ends as KILLED without having started. */
  async submit(runner: Runner, killed: AbortSignal): Promise<RunningJob> {
    const { definition, conf } = this;
    const { name, code, sideFiles, outputPath, reduces } = await this.check();
    const { path: area, user } = await makeStagingArea(runner.stagingRoot(), conf);
    this.record("mapreduce.job.submithostname", hostname());
    const jobId = await runner.newJobId();
    const staging = await Staging.create(area, jobId, conf, killed);
    try {
      await runner.obtainAccess([staging.folder, outputPath, ...this.inputs.paths]);
      const { tasksRunHere = false } = runner;
      const bundle = await stageBundle(code, staging, tasksRunHere);
      const cache = await stageSideFiles(sideFiles, staging, tasksRunHere);
      const maps = await this.inputs.planMaps();
      if (definition.totalOrder) {
        this.record(patternProperties.cutPoints.name, await this.cutPoints(jobId, code, sideFiles, killed));
        // They are keys from the user's data, which a job's history should not show.
        const { redactedProperties: redacted } = clientProperties;
        this.record(redacted.name, [...conf.read(redacted), patternProperties.cutPoints.name].join(","));
      }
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
        cache,
        maps,
        reduces,
        outputPath,
      };
      await staging.write("job.xml", configurationXml(await runner.jobProperties(plan)));
      killed.throwIfAborted();
      return await runner.submit(plan);
    } catch (error) {
      // If the file system is what failed, that first error is the one to report.
      await staging.remove().catch((cause) => warn(`Could not remove ${staging.folder}: ${errorMessage(cause)}`));
      if (killed.aborted) return neverStarted(jobId, name);
      throw error;
    }
  }

  async dryRun(): Promise<DryRun> {
    const { name, outputPath, reduces } = await this.check();
    return { name, maps: await this.inputs.planMaps(), reduces, outputPath };
  }

  /** All that can be refused before anything is staged. */
  private async check(): Promise<CheckedJob> {
    const { definition, conf, inputs } = this;
    await checkProperties(conf);
    checkSettings(definition, conf);
    const outputPath = await checkOutput(conf, async () => [
      ...inputs.paths,
      ...(await inputs.files()).map(({ path }) => path),
    ]);
    await prepareOutputs(definition, conf);
    const code = await codeOf(definition, conf);
    if (contains(code.bundle.folder, outputPath)) {
      throw new HowdahError(
        "BAD_OUTPUT_PATH",
        "The output lies beside the code of a saved bundle, which is removed after the run. Choose another folder.",
      );
    }
    const name = conf.read(jobProperties.name) ?? definition.name ?? code.bundle.name;
    const sideFiles = await checkSideFiles(conf);
    checkNotInOutput(
      outputPath,
      "the job's file",
      code.bundle.sources?.sections.flatMap(({ file }) => file ?? []) ?? [],
    );
    checkNotInOutput(
      outputPath,
      "the cache file",
      sideFiles.map(({ path }) => path),
    );
    return { name, code, sideFiles, outputPath, reduces: conf.read(jobProperties.reduces) };
  }

  /** Keys are sampled on this machine under any runner, so the sampler has a staging folder of its own here. */
  private async cutPoints(
    jobId: string,
    code: JobCode,
    files: readonly SideFile[],
    killed: AbortSignal,
  ): Promise<string> {
    const { definition, conf, inputs } = this;
    const { givenCutPoints, sampledCutPoints } = await import("./total-order.js");
    const given = await givenCutPoints(definition, conf);
    if (given !== undefined || conf.read(jobProperties.reduces) === 1) return given ?? "";
    return withWorkFolder(async (folder) => {
      const staging = await Staging.create(folder, jobId, conf, killed);
      const bundle = { path: code.bundle.folder, main: MAIN_MODULE, ordinal: code.ordinal };
      const cache = await stageSideFiles(files, staging, true);
      return sampledCutPoints(
        { jobId, definition, conf, stagingFolder: staging.folder, bundle, cache },
        inputs,
        killed,
      );
    });
  }

  private record(name: string, value: string): void {
    this.conf.set(name, value, "the submitter");
  }
}

async function stageBundle(
  { bundle, ordinal }: JobCode,
  staging: Staging,
  tasksRunHere: boolean,
): Promise<StagedBundle> {
  const staged = (path: string): StagedBundle => ({ path, main: MAIN_MODULE, ordinal });
  if (!tasksRunHere) {
    const { packBundle } = await import("./bundle/portable.js");
    return staged(await packBundle(bundle, (chunks) => staging.store("job.tar.gz", chunks)));
  }
  const unshipped = describeUnshipped(bundle);
  if (unshipped) warn(unshipped);
  // The bundle's own folder is private, and never changes.
  return staged(bundle.folder);
}

function neverStarted(jobId: string, name: string): RunningJob {
  const phase = { tasks: 0, completed: 0, progress: 0 };
  const times = { startTime: Date.now(), finishTime: Date.now() };
  const status = new JobStatus({ jobId, name, state: "KILLED", map: phase, reduce: phase, ...times });
  return { status: () => status, wait: async () => status, kill: async () => {} };
}
