// Says what would make a job faster, from its counters and timings. docs/tuning.md lists the rules.
import { Configuration } from "../../conf/configuration.js";
import type { Advice, ConfigurationEntry, JobHistory } from "../model.js";
import { bottlenecks } from "./bottleneck-rule.js";
import { Facts } from "./facts.js";
import {
  missingCombiner,
  repeatedSpills,
  uncompressedShuffle,
  uselessCombiner,
  uselessCompression,
} from "./shuffle-rules.js";
import { oversizedMap, skewedReducer, tooFewReducers, tooManyMaps, tooManyReducers } from "./task-rules.js";

const RULES = [
  tooManyMaps,
  oversizedMap,
  missingCombiner,
  uselessCombiner,
  tooManyReducers,
  tooFewReducers,
  skewedReducer,
  repeatedSpills,
  uncompressedShuffle,
  uselessCompression,
];

/** None for a healthy job, or for one that did not succeed, whose figures are partial. */
export function advise(job: JobHistory, configuration: readonly ConfigurationEntry[]): Advice[] {
  if (job.state !== "SUCCEEDED") return [];
  const conf = Configuration.fromSnapshot(Object.fromEntries(configuration.map(({ name, value }) => [name, value])));
  const facts = new Facts(job, conf);
  const advice = RULES.flatMap((rule) => rule(facts) ?? []);
  // Tiny tasks make any job look slow for what it reads, and the job's own code is not to blame.
  const isExplained = advice.some(({ code }) => code.startsWith("TOO_MANY_"));
  return isExplained ? advice : advice.concat(bottlenecks(facts));
}
