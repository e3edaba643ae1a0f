// Jobs as text for a terminal.
import { formatCount, formatDuration } from "../base/display.js";
import { isOver, type JobReport, type JobSummary, type PhaseSummary, type RecordedCounters } from "../history/model.js";
import { oneLine } from "../job/progress-display.js";
import { formatFailure } from "../task/failure.js";

export function listText(jobs: readonly JobSummary[]): string {
  const done = ({ completed, tasks }: PhaseSummary): string => `${completed}/${tasks}`;
  const rows = jobs.map((job) => {
    const name = job.state === "UNREADABLE" ? (job.note ?? "") : job.name;
    return [job.jobId, job.state, localTime(job.startTime), timeTaken(job), done(job.map), done(job.reduce), name];
  });
  return table([["JOB", "STATE", "STARTED", "TIME", "MAPS", "REDUCES", "NAME"], ...rows]);
}

export function statusText(job: JobReport): string {
  const phase = ({ tasks, completed, progress }: PhaseSummary): string =>
    `${Math.floor(progress * 100)}% (${completed} of ${tasks} tasks)`;
  const rows = [
    ["Job:", job.jobId],
    ["Name:", job.name],
    ["User:", job.user],
    ["State:", job.state],
    ["Map:", phase(job.map)],
    ["Reduce:", phase(job.reduce)],
    ["Started:", localTime(job.startTime)],
    ["Time:", timeTaken(job)],
    ["Note:", job.note ?? ""],
  ];
  const failure = job.failure ? `error: ${formatFailure(job.failure)}`.split("\n") : [];
  return table(rows.filter(([, text]) => text)) + failure.map((line) => `${oneLine(line)}\n`).join("");
}

export function countersText(counters: RecordedCounters): string {
  const groupText = ([group, values]: [string, RecordedCounters[string]]): string =>
    `${oneLine(group)}\n${table(Object.entries(values).map(([name, value]) => ["", name, formatCount(value)]))}`;
  return Object.entries(counters).map(groupText).join("");
}

function timeTaken({ state, startTime, finishTime }: JobSummary): string {
  const end = isOver(state) ? finishTime : Date.now();
  return end === undefined ? "" : formatDuration(end - startTime);
}

function localTime(time: number): string {
  const offset = new Date(time).getTimezoneOffset() * 60_000;
  return (new Date(time - offset).toJSON() ?? "").slice(0, 19).replace("T", " ");
}

function table(rows: readonly string[][]): string {
  const widths = (rows[0] ?? []).map((_, i) => rows.reduce((width, row) => Math.max(width, row[i]!.length), 0));
  const padded = (cell: string, i: number): string => (i === widths.length - 1 ? cell : cell.padEnd(widths[i]!));
  return rows.map((row) => `${oneLine(row.map(padded).join("  ")).trimEnd()}\n`).join("");
}
