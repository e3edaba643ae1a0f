// Times, IDs and searches as the pages word them.
import { formatDuration } from "../../base/display.js";
import { type HistoryState, isOver } from "../../history/model.js";

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function formatTime(time: number): string {
  return DATE_TIME.format(time);
}

export interface Timed {
  state: HistoryState;
  startTime: number;
  finishTime?: number;
}

/** So far, if it is running. Undefined if its end was never recorded. */
export function timeTaken({ state, startTime, finishTime }: Timed): number | undefined {
  const end = isOver(state) ? finishTime : Date.now();
  return end === undefined ? undefined : Math.max(0, end - startTime);
}

export function formatTimeTaken(subject: Timed): string {
  return orDash(timeTaken(subject), formatDuration);
}

export function orDash(value: number | undefined, format: (value: number) => string): string {
  return value === undefined ? "–" : format(value);
}

/** "map 12", or "map 12, attempt 2" for its first retry. */
export function attemptName(attemptId: string): string {
  const [, type, task, attempt] = /_([mr])_(\d+)_(\d+)$/.exec(attemptId) ?? [];
  if (!type) return attemptId;
  const retry = attempt === "0" ? "" : `, attempt ${Number(attempt) + 1}`;
  return `${type === "m" ? "map" : "reduce"} ${Number(task)}${retry}`;
}

/** The items whose text holds every word of the search, in any case. */
export function matching<T>(
  items: readonly T[],
  search: string | undefined,
  textOf: (item: T) => string,
): readonly T[] {
  const words = search?.toLowerCase().match(/\S+/g);
  if (!words) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
