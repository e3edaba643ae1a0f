// A job that is checked, split and staged: all that a runner needs. JobSubmitter makes it.
import type { Configuration } from "../conf/configuration.js";
import type { JobDefinition } from "../model/definition.js";
import type { MapSplit } from "../task/work.js";

export interface PlannedMap {
  /** Its place in the input, which orders the values of equal keys. Task numbers go by size instead. */
  readonly inputOrder: number;
  readonly splits: readonly MapSplit[];
}

export interface StagedBundle {
  /** Qualified. A folder if the runner's tasks run here, and otherwise one .tar.gz. It includes the -libjars. */
  readonly path: string;
  /** The main module's name in that folder or archive. */
  readonly main: string;
  /** Which of the definitions that the main module makes. */
  readonly ordinal: number;
}

export interface CacheEntry {
  /** What `context.cacheFile` takes. */
  readonly name: string;
  /** Qualified, and readable by the runner's nodes. */
  readonly path: string;
  /** An archive is unpacked, as its suffix says, into a folder called `name`. */
  readonly kind: "file" | "archive";
}

export interface JobPlan {
  readonly jobId: string;
  readonly name: string;
  readonly user: string;
  readonly definition: JobDefinition;
  readonly conf: Configuration;
  /** Qualified. Once `submit` has succeeded, the runner removes it when the job ends. */
  readonly stagingFolder: string;
  readonly bundle: StagedBundle;
  readonly cache: readonly CacheEntry[];
  /** By task number: the largest first. */
  readonly maps: readonly PlannedMap[];
  readonly reduces: number;
  /** Qualified. */
  readonly outputPath: string;
}

export function inputBytes({ splits }: PlannedMap): number {
  return splits.reduce((total, { length }) => total + length, 0);
}
