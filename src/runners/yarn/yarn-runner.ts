// Runs jobs on a Hadoop cluster, through the stock MapReduce application master. An instance submits one job.
import { mapInParallel } from "../../base/concurrency.js";
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { clientProperties } from "../../conf/properties/client.js";
import { jobProperties } from "../../conf/properties/job.js";
import { outputProperties } from "../../conf/properties/output.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import type { DelegationToken } from "../../fs/http/tokens.js";
import { fileSystemFor } from "../../fs/index.js";
import { baseName, isLocal, joinPath, qualify } from "../../fs/path.js";
import { delegationTokens } from "../../fs/webhdfs/delegation.js";
import type { JobPlan, PlannedMap } from "../plan.js";
import type { Runner, RunningJob } from "../runner.js";
import { stagingRootOf } from "./addresses.js";
import { applicationRequest } from "./application.js";
import { ClusterOutput } from "./cluster-output.js";
import { containerShares } from "./containers.js";
import { jobXmlProperties } from "./job-xml.js";
import { extraCertificates, launcherScript } from "./launcher.js";
import { CONTAINER, manifestOf } from "./layout.js";
import { jobIdOf, ResourceManager } from "./resource-manager.js";
import { type Resource, resourceOf, type Wanted } from "./resources.js";
import { SharedFiles } from "./runtime.js";
import { splitFiles, storedSplit } from "./split-files.js";
import { YarnJob } from "./yarn-job.js";

/** A reducer that gets no key cannot report anything, so even a job without input has a map to send it one. */
const NO_INPUT: PlannedMap = { inputOrder: 0, splits: [] };
const CALLS_AT_ONCE = 8;

export class YarnRunner implements Runner {
  private readonly manager: ResourceManager;
  private tokens: readonly DelegationToken[] = [];
  private taskResources: readonly Resource[] = [];

  constructor(private readonly conf: Configuration) {
    if (conf.read(jobProperties.inline)) {
      throw new HowdahError("CANNOT_RUN_THERE", "--inline runs tasks in this process, not on YARN. Add -jt local.");
    }
    if (conf.read(yarnProperties.detached) && conf.read(outputProperties.overwrite)) {
      throw new HowdahError(
        "CANNOT_RUN_THERE",
        "With --overwrite, this process replaces the old output once the job has succeeded, so it cannot --detach. " +
          "Leave one of the two out.",
      );
    }
    this.manager = new ResourceManager(conf);
  }

  stagingRoot(): string {
    return stagingRootOf(this.conf);
  }

  async newJobId(): Promise<string> {
    const { conf } = this;
    const { id, maxMegabytes, maxCores } = await this.manager.newApplication();
    const { masterMegabytes, masterCores } = yarnProperties;
    checkSize(masterMegabytes.name, conf.read(masterMegabytes), maxMegabytes, "MB");
    checkSize(masterCores.name, conf.read(masterCores), maxCores, "cores");
    for (const kind of conf.read(jobProperties.reduces) > 0 ? (["map", "reduce"] as const) : (["map"] as const)) {
      const { property, total } = containerShares(kind, conf);
      checkSize(property, total, maxMegabytes, "MB");
      checkSize(`mapreduce.${kind}.cpu.vcores`, conf.getInt(`mapreduce.${kind}.cpu.vcores`, 1), maxCores, "cores");
    }
    return jobIdOf(id);
  }

  async obtainAccess(paths: readonly string[]): Promise<void> {
    const { conf } = this;
    const local = paths.find(isLocal);
    if (local) {
      throw new HowdahError(
        "CANNOT_RUN_THERE",
        `${local} is on this machine, where the cluster's nodes cannot reach it. Use a path on HDFS ` +
          "(`howdah fs put` copies files there), or run the job here with -jt local.",
      );
    }
    const principal = conf.read(yarnProperties.managerPrincipal);
    if (!principal) return;
    const others = [
      ...this.framework().map(({ path }) => path),
      ...conf.getTrimmedStrings("mapreduce.job.hdfs-servers"),
    ];
    const logs = conf.get("yarn.nodemanager.remote-app-log-dir", "/");
    const onHdfs = [...others, logs].map((path) => qualify(path, conf)).filter((path) => /^\w*hdfs:/.test(path));
    const renewer = principal.replace("_HOST", new URL(this.manager.origin).hostname);
    this.tokens = await delegationTokens([...paths, ...onHdfs], renewer, conf);
  }

  async writeSplits(stagingFolder: string, maps: readonly PlannedMap[]): Promise<void> {
    const needed = maps.length === 0 && this.conf.read(jobProperties.reduces) > 0 ? [NO_INPUT] : maps;
    const files = Object.entries(splitFiles(needed.map(storedSplit)));
    await mapInParallel(files, CALLS_AT_ONCE, ([name, bytes]) => this.stage(stagingFolder, name, bytes));
  }

  async jobProperties(plan: JobPlan): Promise<Record<string, string>> {
    const output = new ClusterOutput(plan);
    this.taskResources = await this.resources(await this.stageForTasks(plan, output));
    return jobXmlProperties(plan, output.committedFolder, this.taskResources);
  }

  async submit(plan: JobPlan): Promise<RunningJob> {
    const staged = ["job.xml", "jobSubmitDir/job.split", "jobSubmitDir/job.splitmetainfo"].map(
      (link): Wanted => ({ link, path: joinPath(plan.stagingFolder, baseName(link)), kind: "file" }),
    );
    const shared = [CONTAINER.launcher, CONTAINER.node, ...this.framework().map(({ link }) => link)];
    const resources = [
      ...(await this.resources(staged)),
      ...this.taskResources.filter(({ link }) => shared.includes(link)),
    ];
    return YarnJob.start(plan, this.manager, applicationRequest(plan, resources, this.tokens));
  }

  /** Pipes runs the first of these. */
  private async stageForTasks(plan: JobPlan, { ownFolder }: ClusterOutput): Promise<Wanted[]> {
    const { conf, stagingFolder, bundle, cache } = plan;
    const texts = [
      [CONTAINER.launcher, launcherScript(conf)],
      [CONTAINER.manifest, JSON.stringify(manifestOf(plan, ownFolder))],
      [CONTAINER.certificates, extraCertificates()],
    ].filter((pair): pair is [string, string] => Boolean(pair[1]));
    const staged = await mapInParallel(texts, CALLS_AT_ONCE, async ([link, text]): Promise<Wanted> => {
      return { link, path: await this.stage(stagingFolder, baseName(link), Buffer.from(text)), kind: "file" };
    });
    const shared = new SharedFiles(await fileSystemFor(stagingFolder, conf), plan);
    const [runtime, node] = await Promise.all([shared.runtime(), shared.node()]);
    return [
      ...staged,
      { link: CONTAINER.runtime, path: runtime, kind: "archive" },
      { link: CONTAINER.bundle, path: bundle.path, kind: "archive" },
      ...(node ? [{ link: CONTAINER.node, path: node, kind: "file" } as const] : []),
      ...cache.map(({ name, path, kind }) => ({ link: `${CONTAINER.cache}/${name}`, path, kind })),
      ...this.framework(),
    ];
  }

  private framework(): Wanted[] {
    const [uri, link] = this.conf.read(yarnProperties.framework)?.split("#") ?? [];
    return uri ? [{ link: link ?? baseName(uri), path: qualify(uri, this.conf), kind: "archive" }] : [];
  }

  private resources(wanted: readonly Wanted[]): Promise<Resource[]> {
    return mapInParallel(wanted, CALLS_AT_ONCE, (each) => resourceOf(each, this.conf));
  }

  private async stage(stagingFolder: string, name: string, bytes: Buffer): Promise<string> {
    const path = joinPath(stagingFolder, name);
    const replication = this.conf.read(clientProperties.submitReplication);
    await (await fileSystemFor(path, this.conf)).write(path, [bytes], { mode: 0o644, replication });
    return path;
  }
}

function checkSize(property: string, size: number, max: number, unit: string): void {
  if (size <= max) return;
  throw new HowdahError(
    "CONTAINER_TOO_LARGE",
    `The job needs a container of ${size} ${unit}, and this cluster's largest has ${max}. Lower ${property}.`,
  );
}
