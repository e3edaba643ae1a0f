// How many worker threads a local job gets.
import { availableParallelism, totalmem } from "node:os";
import { MB } from "../../base/display.js";
import type { Configuration } from "../../conf/configuration.js";
import { jobProperties } from "../../conf/properties/job.js";
import { cpuQuota } from "./cpu-quota.js";

/** What a worker needs beside its sort memory, and what the main thread needs. */
const THREAD_BYTES = 100 * MB;

/** One for each core, as far as the machine's memory and the container's limits allow. */
export function workerCount(conf: Configuration): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const fitting = Math.floor((memory - THREAD_BYTES) / (conf.read(jobProperties.sortMegabytes) * MB + THREAD_BYTES));
  return conf.read(jobProperties.workers) ?? Math.max(1, Math.min(availableParallelism(), cpuQuota(), fitting));
}
