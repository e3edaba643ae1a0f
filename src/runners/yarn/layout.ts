// What the client and the tasks agree on: the files in a container's working folder, and what task.json holds.
import type { JobPlan } from "../plan.js";
import { type ContainerShares, containerShares, type TaskKind } from "./containers.js";

export const CONTAINER = {
  launcher: "howdah/launch.sh",
  node: "howdah/node",
  runtime: "howdah/runtime",
  bundle: "howdah/job",
  manifest: "howdah/task.json",
  certificates: "howdah/certificates.pem",
  work: "howdah/work",
  /** The job's side files, under their own names. */
  cache: "howdah/cache",
} as const;

/** What an attempt prints, among its container's logs. */
export const LOG_NAME = "howdah.log";

/** The contents of task.json. job.xml is for the JVM, which needs other values for some of the job's properties. */
export interface TaskManifest {
  readonly user: string;
  readonly main: string;
  readonly ordinal: number;
  readonly conf: Readonly<Record<string, string>>;
  readonly cacheNames: readonly string[];
  readonly stagingFolder: string;
  /** The folder that the job made for its output, and that whoever kills the job removes. */
  readonly ownFolder: string;
  readonly containers: Record<TaskKind, ContainerShares>;
}

export function manifestOf({ user, bundle, conf, cache, stagingFolder }: JobPlan, ownFolder: string): TaskManifest {
  const { main, ordinal } = bundle;
  const cacheNames = cache.map(({ name }) => name);
  const containers = { map: containerShares("map", conf), reduce: containerShares("reduce", conf) };
  return { user, main, ordinal, conf: conf.snapshot(), cacheNames, stagingFolder, ownFolder, containers };
}
