// Advice on what passes from maps to reducers.
import { formatBytes, formatCount, formatPercent, MB, plural } from "../../base/display.js";
import { compressionProperties } from "../../conf/properties/compression.js";
import { jobProperties } from "../../conf/properties/job.js";
import type { Advice } from "../model.js";
import type { Facts } from "./facts.js";

/** A combiner or a codec that leaves more than this share is not worth its time. */
const USELESS = 0.9;
/** What a run adds to a short record. */
const FRAMING_BYTES = 2;

export function missingCombiner({ job, maps, reduces, matters }: Facts): Advice | undefined {
  const [records, groups] = [maps.count("MAP_OUTPUT_RECORDS"), reduces.count("REDUCE_INPUT_GROUPS")];
  // Each map would still write each of its keys. A reducer that writes more than it has keys is no summary.
  const combined = groups * maps.tasks.length;
  if (!matters || job.combiner !== "none" || groups === 0 || records < 5 * combined) return undefined;
  if (reduces.count("REDUCE_OUTPUT_RECORDS") > groups) return undefined;
  // A Streaming job's combiner is no part of its definition.
  if (maps.count("COMBINE_INPUT_RECORDS") > 0) return undefined;
  return {
    code: "MISSING_COMBINER",
    finding: "A combiner could shrink the map output",
    evidence:
      `The maps wrote ${plural(records, "record")} for ${plural(groups, "key")}. ` +
      `A combiner would leave about ${formatCount(combined)} at most.`,
    cure: "If the reducer can work on partial results, as a sum or a maximum can, give the job a `combiner`.",
  };
}

export function uselessCombiner({ job, maps }: Facts): Advice | undefined {
  // The COMBINE counters leave out keys that come once, which are just the ones that matter here.
  const [records, left] = [maps.count("MAP_OUTPUT_RECORDS"), maps.count("SPILLED_RECORDS")];
  if (!maps.matters || job.combiner !== "present" || left <= USELESS * records) return undefined;
  return {
    code: "USELESS_COMBINER",
    finding: "The combiner hardly helps",
    evidence: `Of ${plural(records, "record")} it left ${formatPercent(left / records)}, since keys seldom repeat in one map.`,
    cure: "Remove the `combiner`, which also gives its memory to the sort.",
  };
}

export function repeatedSpills({ maps, reduces, conf }: Facts): Advice | undefined {
  const [records, again] = [reduces.count("REDUCE_INPUT_RECORDS"), reduces.count("SPILLED_RECORDS")];
  // On a cluster the JVM counts each block that it passes on as a spilled record, a few from each map.
  const blocks = 10 * maps.tasks.length * reduces.tasks.length;
  if (!reduces.matters || again <= blocks + records / 4) return undefined;
  const { sortMegabytes, mergeFactor } = jobProperties;
  return {
    code: "REPEATED_SPILLS",
    finding: "Records were spilled more than once",
    evidence: `The reducers had too many runs for one merge, and spilled ${formatCount(again)} records again to read ${formatCount(records)}.`,
    cure: `Raise ${mergeFactor.name} from ${conf.read(mergeFactor)}, or ${sortMegabytes.name} from ${conf.read(sortMegabytes)}.`,
  };
}

export function uncompressedShuffle({ maps, conf, slots, cpuShare = 1, matters }: Facts): Advice | undefined {
  const { compressSpills } = compressionProperties;
  const bytes = maps.count("MAP_OUTPUT_MATERIALIZED_BYTES");
  const memory = slots * conf.read(jobProperties.sortMegabytes) * MB;
  // Compression trades CPU time for disk and network time, so it pays only where the CPU has time to spare.
  if (!matters || conf.read(compressSpills) || bytes < 5 * memory || cpuShare > 0.6) return undefined;
  return {
    code: "UNCOMPRESSED_SHUFFLE",
    finding: "Map output is large and not compressed",
    evidence: `${formatBytes(bytes)} went to the reducers, and tasks computed for only ${formatPercent(cpuShare)} of their time.`,
    cure: `Set ${compressSpills.name}=true.`,
  };
}

export function uselessCompression({ maps, conf }: Facts): Advice | undefined {
  const { compressSpills } = compressionProperties;
  const stored = maps.count("MAP_OUTPUT_MATERIALIZED_BYTES");
  const plain = maps.count("MAP_OUTPUT_BYTES") + FRAMING_BYTES * maps.count("MAP_OUTPUT_RECORDS");
  // After a combiner, the size before compression is not known.
  const isComparable = maps.count("SPILLED_RECORDS") === maps.count("MAP_OUTPUT_RECORDS");
  if (!maps.matters || !conf.read(compressSpills) || !isComparable || stored <= USELESS * plain) return undefined;
  return {
    code: "USELESS_COMPRESSION",
    finding: "Compressing the map output hardly helps",
    evidence: `${formatBytes(plain)} became ${formatBytes(stored)}.`,
    cure: `Set ${compressSpills.name}=false.`,
  };
}
