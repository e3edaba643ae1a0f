// A job's profiles and advice as text, for the end of a run and for `howdah job status`.
import { relative } from "node:path";
import { formatDuration, formatPercent, plural } from "../base/display.js";
import type { Advice, StoredJob } from "../history/model.js";
import { type HotFunction, summarizeProfiles } from "../history/profile-summary.js";
import type { HistoryStore } from "../history/store.js";
import { oneLine } from "./progress-display.js";

const HOTTEST = 8;

/** Empty if there are neither. `copies` is where else the profiles are, if that is handier than the history. */
export function tuningSummary(store: HistoryStore, job: StoredJob, copies?: string): string {
  const lines = [...profileLines(store, job, copies), ...job.advice.flatMap(adviceLines)];
  return lines.map((line) => `${oneLine(line)}\n`).join("");
}

function adviceLines({ finding, evidence, cure }: Advice): string[] {
  return [`advice: ${finding}.`, `  ${evidence}`, `  ${cure}`];
}

function profileLines(store: HistoryStore, { jobId, profiles }: StoredJob, copies: string | undefined): string[] {
  const { total, byKind, functions } = summarizeProfiles(profiles.map((id) => JSON.parse(store.profile(jobId, id)!)));
  if (total === 0) return [];
  const share = (time: number): string => formatPercent(time / total);
  const { user, howdah, gc, io } = byKind;
  return [
    `Profiled ${plural(profiles.length, "attempt")}, for ${formatDuration(total)}: ${share(user)} your code, ` +
      `${share(howdah)} howdah, ${share(gc)} garbage collection, ${share(io)} I/O`,
    ...functions
      .slice(0, HOTTEST)
      .filter(({ time }) => time >= total / 100)
      .map((hot) => `  ${share(hot.time).padStart(4)}  ${hot.name.padEnd(24)} ${placeOf(hot)}`),
    `  Chrome DevTools and VS Code open the .cpuprofile files, which are in ${copies ?? store.folderOf(jobId)?.profiles}`,
  ];
}

function placeOf({ file, line }: HotFunction): string {
  if (file === "") return "howdah";
  const nearby = relative(".", file);
  return `${nearby.startsWith("..") ? file : nearby}:${line}`;
}
