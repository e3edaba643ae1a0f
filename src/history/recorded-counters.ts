// Counters as history holds them: exact at any size.
import { warn } from "../base/log.js";
import { Counters } from "../model/counters.js";
import type { Fields } from "./fields.js";
import type { RecordedCounters } from "./model.js";

/** From Avro's JhCounters. */
export function readCounters(counters: Fields): RecordedCounters {
  const valuesOf = (group: Fields): RecordedCounters[string] =>
    Object.fromEntries(group.records("counts").map((count) => [count.text("name"), count.long("value")]));
  return Object.fromEntries(counters.records("groups").map((group) => [group.text("name"), valuesOf(group)]));
}

export function sumCounters(parts: readonly RecordedCounters[]): RecordedCounters {
  const groups = new Map<string, Map<string, number | string>>();
  for (const part of parts) {
    for (const [group, values] of Object.entries(part)) {
      const totals = groups.get(group) ?? new Map<string, number | string>();
      groups.set(group, totals);
      for (const [name, value] of Object.entries(values)) totals.set(name, exactSum(totals.get(name) ?? 0, value));
    }
  }
  return Object.fromEntries([...groups].map(([group, totals]) => [group, Object.fromEntries(totals)]));
}

function exactSum(a: number | string, b: number | string): number | string {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a + b)) return a + b;
  const sum = BigInt(a) + BigInt(b);
  return Number.isSafeInteger(Number(sum)) ? Number(sum) : String(sum);
}

/** For a driver. A value that a number would round is left out, with a warning that gives it. */
export function toCounters(recorded: RecordedCounters): Counters {
  const counters = new Counters();
  for (const [group, values] of Object.entries(recorded)) {
    for (const [name, value] of Object.entries(values)) {
      if (typeof value === "number") counters.counter(group, name).increment(value);
      else warn(`The counter ${group} / ${name} is ${value}, which is past 2^53. \`howdah job counters\` shows it.`);
    }
  }
  return counters;
}
