// Warns about names that will not do what their writer meant: near misses, and those that only a daemon reads.
// It holds a large table, so check.ts loads it only for a job that sets an undeclared name.
import { closest, distance } from "fastest-levenshtein";
import { warn } from "../base/log.js";
import type { Setting } from "./configuration.js";
import hadoopNames from "./hadoop-names.json" with { type: "json" };
import { oldNames, replacementOf } from "./old-names.js";
import { declaredProperties } from "./properties/index.js";

/** Two, so that swapped letters count. */
const MAX_EDITS = 2;

export function warnAboutNames(settings: readonly (readonly [string, Setting])[]): void {
  const genuine = new Set(hadoopNames.others);
  const daemonOnly = new Set(hadoopNames.daemonOnly);
  const candidates = [
    ...declaredProperties().keys(),
    ...hadoopNames.others.filter((name) => name.includes("mapreduce.")),
    ...oldNames(),
  ].filter((name) => name.includes("."));
  for (const [name, setting] of settings) {
    if (daemonOnly.has(name)) warnIfMisplaced(name, setting);
    else if (!genuine.has(name)) warnIfMisspelled(name, setting, candidates);
  }
}

function warnIfMisplaced(name: string, { layer, source }: Setting): void {
  if (layer === "site" || /-site\.xml:\d+$/.test(source)) return;
  const file = name.startsWith("yarn.") ? "yarn" : name.startsWith("dfs.") ? "hdfs" : "mapred";
  warn(
    `${name} (from ${source}) has no effect on a job, because only a daemon reads it. ` +
      `It belongs in ${file}-site.xml on the cluster's machines.`,
  );
}

function warnIfMisspelled(name: string, { source }: Setting, candidates: readonly string[]): void {
  const meant = nearMiss(name, candidates);
  if (meant) warn(`${name} (from ${source}) is not a known property. Did you mean ${replacementOf(meant) ?? meant}?`);
  else if (name.startsWith("howdah.")) warn(`${name} (from ${source}) is not one of howdah's properties.`);
}

function nearMiss(name: string, candidates: readonly string[]): string | undefined {
  const lowerCase = name.toLowerCase();
  const near = candidates.filter(
    (candidate) =>
      Math.abs(candidate.length - name.length) <= MAX_EDITS &&
      // Hadoop adds a suffix to a name for each of a cluster's nodes or services.
      !name.startsWith(`${candidate}.`) &&
      distance(candidate.toLowerCase(), lowerCase) <= MAX_EDITS,
  );
  return near.length > 0 ? closest(name, near) : undefined;
}
