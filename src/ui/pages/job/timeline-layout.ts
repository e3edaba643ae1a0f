// Arranges a job's attempts in lanes, one for each worker or node, and chooses the marks of the time axis.
import { isOver, type Span } from "../../../history/model.js";
import type { AttemptRow, JobView } from "../../views.js";

/** Milliseconds since the job's start. */
export interface Stretch {
  start: number;
  end: number;
}

export interface Bar extends Stretch {
  attempt: AttemptRow;
  worker: string;
}

/** A node runs several attempts at once, so it has as many rows as that takes. Each row is in order of time. */
export interface Lane {
  worker: string;
  rows: Bar[][];
}

const BY_NAME = new Intl.Collator("en", { numeric: true });

export function layOut(job: JobView, now: number): { lanes: Lane[]; length: number } {
  const spansOf = (attempt: AttemptRow): readonly Span[] => attempt.pieces ?? [attempt];
  // Nobody recorded the end of a lost attempt. It lasted at least until the last thing that was recorded.
  const jobEnd = job.attempts.reduce(
    (latest, { startTime, finishTime }) => Math.max(latest, finishTime ?? startTime),
    isOver(job.state) ? (job.finishTime ?? job.startTime) : now,
  );
  const bars = job.attempts.flatMap((attempt) =>
    spansOf(attempt).map(({ worker, startTime, finishTime = attempt.finishTime ?? jobEnd }) => ({
      attempt,
      worker,
      start: startTime - job.startTime,
      end: finishTime - job.startTime,
    })),
  );
  const lanes = new Map<string, Lane>();
  for (const bar of bars.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const lane = lanes.get(bar.worker) ?? { worker: bar.worker, rows: [] };
    lanes.set(bar.worker, lane);
    // A local worker does one thing at a time, though an attempt is recorded as ended only once it is committed.
    const previous = job.runner === "local" && lane.rows[0]?.at(-1);
    if (previous) previous.end = Math.min(previous.end, bar.start);
    const free = lane.rows.find((row) => row.at(-1)!.end <= bar.start);
    if (free) free.push(bar);
    else lane.rows.push([bar]);
  }
  return {
    lanes: [...lanes.values()].sort((a, b) => BY_NAME.compare(a.worker, b.worker)),
    length: Math.max(jobEnd - job.startTime, 1),
  };
}

/** Zero if the bar covers that time. */
export function distance(bar: Bar, time: number): number {
  return Math.max(bar.start - time, time - bar.end, 0);
}

export function nearest(row: readonly Bar[], time: number): Bar {
  return row.reduce((best, bar) => (distance(bar, time) < distance(best, time) ? bar : best));
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
];

/** At most about `most` round times, with labels that are exact however far the axis is zoomed. */
export function ticks({ start, end }: Stretch, most: number): { time: number; label: string }[] {
  const least = (end - start) / most;
  const step = STEPS.find((each) => each >= least) ?? Math.ceil(least / HOUR) * HOUR;
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.floor(end / step) - first + 1 }, (_, i) => {
    const time = (first + i) * step;
    const parts = { h: Math.floor(time / HOUR), min: Math.floor(time / MINUTE) % 60, s: (time % MINUTE) / SECOND };
    const words = Object.entries(parts).flatMap(([unit, amount]) => (amount ? `${amount} ${unit}` : []));
    return { time, label: words.join(" ") || "0" };
  });
}
