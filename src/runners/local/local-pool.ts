// The pool that runs a staged job's attempts on this machine, as its properties ask.
import { join } from "node:path";
import { jobProperties } from "../../conf/properties/job.js";
import type { JobPlan } from "../plan.js";
import { inlineExecutor, ThreadExecutor } from "../threads/executor.js";
import { localizeCache } from "./localize-cache.js";
import { Pool } from "./pool.js";
import { workerCount } from "./worker-count.js";

/** A job whose bundle and cache are on this machine. */
export type LocalPlan = Pick<JobPlan, "jobId" | "definition" | "conf" | "stagingFolder" | "bundle" | "cache">;

/** `onStray` gets an error that a worker raises between attempts. */
export async function localPool(plan: LocalPlan, onStray: (error: unknown) => void): Promise<Pool> {
  const { definition, conf, bundle } = plan;
  const cache = await localizeCache(plan);
  if (conf.read(jobProperties.inline)) return new Pool(1, () => inlineExecutor({ definition, conf, cache }));
  const spec = { module: join(bundle.path, bundle.main), ordinal: bundle.ordinal, conf: conf.snapshot(), cache };
  const { timeout, heapMegabytes } = jobProperties;
  const limits = {
    timeout: conf.read(timeout),
    heapMegabytes: conf.read(heapMegabytes),
    heapProperty: heapMegabytes.name,
  };
  return new Pool(workerCount(conf), () => new ThreadExecutor(spec, limits, onStray));
}
