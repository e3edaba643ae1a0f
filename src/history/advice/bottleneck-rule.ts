// Advice on what slow tasks spend their time on: waiting or computing.
import { formatBytes, formatDuration, formatPercent, MB } from "../../base/display.js";
import { historyProperties } from "../../conf/properties/history.js";
import { jobProperties } from "../../conf/properties/job.js";
import { CounterGroup } from "../../model/counters.js";
import { type Advice, counterValue } from "../model.js";
import type { Facts } from "./facts.js";

const WAITING_SHARE = 0.25;
/** Every healthy job is bound by the CPU too. These are some fifty times slower than a word count. */
const SLOW = { bytesASecond: MB, millisecondsARecord: 0.05 };

/** Both can hold, as when slow code shares the cores with other programs. */
export function bottlenecks(facts: Facts): Advice[] {
  const { matters, cpuShare } = facts;
  if (!matters || cpuShare === undefined) return [];
  return [cpuBound(facts) ?? [], cpuShare < WAITING_SHARE ? ioBound(facts) : []].flat();
}

function ioBound({ job, cpuTime, busyTime, slots }: Facts): Advice {
  const more = job.runner === "local" ? `${jobProperties.workers.name}=${4 * slots}` : "a smaller split size";
  return {
    code: "IO_BOUND",
    finding: "The tasks mostly wait",
    evidence: `They computed for ${formatPercent(cpuTime / busyTime)} of their ${formatDuration(busyTime)}.`,
    cure:
      `If they await a service, batch the calls or run more at once, with ${more}. ` +
      "If they wait for a disk, compress the data or use a faster one. Other programs may also be using the cores.",
  };
}

function cpuBound({ job, conf, maps, cpuTime }: Facts): Advice | undefined {
  const { profile, adviceAfter } = historyProperties;
  const bytes = counterValue(job.counters, CounterGroup.fileInput, "BYTES_READ");
  const rate = (1000 * bytes) / cpuTime;
  const isSlow = rate < SLOW.bytesASecond && cpuTime > SLOW.millisecondsARecord * maps.count("MAP_OUTPUT_RECORDS");
  if (bytes === 0 || !isSlow || cpuTime < conf.read(adviceAfter) || conf.read(profile)) return undefined;
  return {
    code: "CPU_BOUND",
    finding: "The tasks compute a lot for what they read",
    evidence: `${formatBytes(bytes)} took ${formatDuration(cpuTime)} of CPU time, or ${formatBytes(rate)} a second.`,
    cure: `Run with -D ${profile.name}=true to see which functions take it.`,
  };
}
