// Numbers and values as people read them in messages.
import { inspect } from "node:util";

export const KB = 1024;
export const MB = 1024 * KB;

export function formatBytes(bytes: number): string {
  const units = ["B", "KB", "MB", "GB", "TB", "PB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const amount = bytes / KB ** power;
  return `${Number(amount.toFixed(power > 0 && amount < 100 ? 1 : 0))} ${units[power]}`;
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}

/** Groups digits by hand, because the first use of Intl costs a short job a tenth of its time. */
export function formatCount(count: number | string): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatPercent(fraction: number): string {
  return `${Math.round(100 * fraction)}%`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Any value on one short line, with control characters escaped. */
export function preview(value: unknown, maxStringLength = 200): string {
  const maxArrayLength = maxStringLength / 10;
  return inspect(value, { maxStringLength, maxArrayLength, depth: 6, breakLength: Infinity, compact: true });
}
