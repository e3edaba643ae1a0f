// Named totals, kept per attempt and added up per job.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";

/** Hadoop's names for the groups of built-in counters. */
export const CounterGroup = {
  task: "org.apache.hadoop.mapreduce.TaskCounter",
  job: "org.apache.hadoop.mapreduce.JobCounter",
  fileInput: "org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter",
  fileOutput: "org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter",
  multipleOutputs: "org.apache.hadoop.mapreduce.lib.output.MultipleOutputs",
  howdah: "howdah",
} as const;

export type TaskCounter =
  | "MAP_INPUT_RECORDS"
  | "MAP_OUTPUT_RECORDS"
  | "MAP_OUTPUT_BYTES"
  | "MAP_OUTPUT_MATERIALIZED_BYTES"
  | "COMBINE_INPUT_RECORDS"
  | "COMBINE_OUTPUT_RECORDS"
  | "SPILLED_RECORDS"
  | "REDUCE_SHUFFLE_BYTES"
  | "REDUCE_INPUT_GROUPS"
  | "REDUCE_INPUT_RECORDS"
  | "REDUCE_OUTPUT_RECORDS";

/** Values by group, then by name. */
export type CounterValues = Record<string, Record<string, number>>;

export function isBuiltInGroup(group: string): boolean {
  return group === CounterGroup.howdah || group.startsWith("org.apache.hadoop.") || group === "Shuffle Errors";
}

export class Counter {
  value = 0;

  increment(amount = 1): void {
    const total = this.value + amount;
    if (!Number.isSafeInteger(amount) || !Number.isSafeInteger(total)) {
      throw new HowdahError(
        "OUT_OF_RANGE",
        `Counters hold whole numbers below 2^53, so ${preview(amount)} cannot be added to ${this.value}. ` +
          "Scale and round the amount.",
      );
    }
    this.value = total;
  }
}

export class Counters {
  private readonly groups = new Map<string, Map<string, Counter>>();

  constructor(values: CounterValues = {}) {
    this.add(values);
  }

  /** Zero for a counter that nothing has touched. */
  get(group: string, name: string): number {
    return this.find(group, name)?.value ?? 0;
  }

  find(group: string, name: string): Counter | undefined {
    return this.groups.get(group)?.get(name);
  }

  /** Creates the counter if it is new. */
  counter(group: string, name: string): Counter {
    const existing = this.find(group, name);
    if (existing) return existing;
    const created = new Counter();
    this.groups.set(group, (this.groups.get(group) ?? new Map<string, Counter>()).set(name, created));
    return created;
  }

  /** One of Hadoop's own task counters. */
  task(name: TaskCounter): Counter {
    return this.counter(CounterGroup.task, name);
  }

  add(values: CounterValues): void {
    for (const [group, counters] of Object.entries(values)) {
      for (const [name, value] of Object.entries(counters)) this.counter(group, name).increment(value);
    }
  }

  *[Symbol.iterator](): Generator<{ group: string; name: string; value: number }> {
    for (const [group, counters] of this.groups) {
      for (const [name, { value }] of counters) yield { group, name, value };
    }
  }

  /** Throws if the job has more counters of its own than `max`. */
  checkLimit(max: number): void {
    const own = [...this].filter(({ group }) => !isBuiltInGroup(group));
    if (own.length <= max) return;
    throw new HowdahError(
      "TOO_MANY_COUNTERS",
      `The job has more than ${max} counters, such as ${preview(own.at(-1)!.name)}. ` +
        "Count per key with context.write instead, or raise mapreduce.job.counters.max.",
    );
  }

  toJSON(): CounterValues {
    const valuesOf = (counters: Map<string, Counter>): Record<string, number> =>
      Object.fromEntries([...counters].map(([name, { value }]) => [name, value]));
    return Object.fromEntries([...this.groups].map(([group, counters]) => [group, valuesOf(counters)]));
  }
}
