// The things that `howdah check` changes, one at a time, and what it means if the result changes with one.
import { plural, preview } from "../../base/display.js";
import { jobProperties } from "../../conf/properties/job.js";
import type { JobDefinition } from "../../model/definition.js";
import type { HeldSplit } from "../held-input.js";
import type { Pair } from "../held-output.js";
import { EXACT, firstDifference, type Records, type Tolerance, toleranceFor } from "./compare.js";
import { brokenOrder, scatteredGroup, splitGroup } from "./key-rules.js";
import { reversed, smallerSplits } from "./sample.js";
import { describeChange, type Outcome, runTrial, type Subject, type Trial, type Way } from "./trials.js";

export interface Finding {
  /** What was changed or tried. */
  readonly title: string;
  /** A note is a difference that howdah's promises keep out of real runs. */
  readonly verdict: "ok" | "failed" | "note" | "skipped";
  readonly detail?: string;
}

const ADVICE = {
  randomKey: "The mapper writes a random key, or one from the clock. A retried task would lose and repeat records.",
  unrepeatable: "The job depends on more than its input: a random number, the clock, or state outside it.",
  order: "The sortComparator is no total order, so keys are sorted and grouped by chance.",
  grouping: "The groupingComparator groups keys that do not sort together. Sort first by what it compares.",
  splits: "The result depends on where map tasks begin. Look for what a mapper keeps from one record to the next.",
  combiner:
    "The combiner changes the result. It runs zero or more times, on some of a key's values, so it cannot take " +
    "a mean or count them. For a mean, combine [sum, count] pairs, and divide in the reducer.",
  partitioner: "The partitioner splits a group. Partition on nothing but what decides the group.",
  reducers:
    "The result depends on which keys share a reducer. If the job needs a certain number of them, set " +
    `${jobProperties.reduces.name} in its \`conf\`.`,
  workers: "A module variable carries state from task to task. Keep it in a Mapper or Reducer class.",
  retry: "A retry changes the result. Look for uses of context.attemptId, and for files that an attempt leaves behind.",
  inputOrder:
    "The result depends on the order of the input. That is safe, because howdah gives a reducer its values in " +
    "input order. If the order of your files and lines means nothing, add what does to the key.",
};

function finding(title: string, problem: string | undefined, advice: string): Finding {
  return problem ? { title, verdict: "failed", detail: `${advice}\n${problem}` } : { title, verdict: "ok" };
}

export class Checks {
  private readonly tolerance: Tolerance;
  private readonly reduces: number;

  /** `base` is the job's result on `splits`. */
  constructor(
    private readonly subject: Subject,
    private readonly definition: JobDefinition,
    private readonly splits: readonly HeldSplit[],
    private readonly base: Trial,
  ) {
    this.tolerance = toleranceFor(definition.value.name, base.shuffled);
    this.reduces = subject.conf.read(jobProperties.reduces);
  }

  async *all(): AsyncIterable<Finding> {
    // After one of these has failed, any change would seem to make a difference.
    for (const check of [() => this.repeat(), () => this.order(), () => this.grouping()]) {
      const result = await check();
      if (result) yield result;
      if (result?.verdict === "failed") return;
    }
    yield* this.onSmallerSplits();
    if (this.reduces === 0) return;
    yield await this.reducerCounts();
    const order = finding(
      "the values in reverse order",
      await this.change({ splits: reversed(this.splits) }),
      ADVICE.inputOrder,
    );
    yield order.verdict === "failed" ? { ...order, verdict: "note" } : order;
  }

  private async repeat(): Promise<Finding> {
    const title = "the same run again";
    const again = await this.run({ splits: this.splits, keepShuffled: true });
    const stray =
      typeof again === "string" ? undefined : firstDifference(this.mapKeys(this.base), this.mapKeys(again), EXACT);
    if (stray) return finding(title, `first differing key: ${preview(stray.key)}`, ADVICE.randomKey);
    return finding(title, describeChange(this.base, again, EXACT), ADVICE.unrepeatable);
  }

  private mapKeys({ shuffled, records }: Trial): Records {
    const pairs = this.reduces > 0 ? shuffled : (records.get("") ?? []);
    return new Map([["", pairs.map(([key]): Pair => [key, null])]]);
  }

  private order(): Finding | undefined {
    if (!this.definition.sortComparator) return undefined;
    return finding("the sortComparator's order", brokenOrder(this.definition, this.base.shuffled), ADVICE.order);
  }

  private grouping(): Finding | undefined {
    if (!this.definition.groupingComparator) return undefined;
    return finding(
      "the groupingComparator's groups",
      scatteredGroup(this.definition, this.base.shuffled),
      ADVICE.grouping,
    );
  }

  /** Combiners, workers and retries need several tasks. Each run is compared with one that differs in just one way. */
  private async *onSmallerSplits(): AsyncIterable<Finding> {
    const splits = smallerSplits(this.splits);
    const small = await this.run({ splits });
    yield finding("smaller splits", describeChange(this.base, small, this.tolerance), ADVICE.splits);
    if (typeof small === "string") return;
    for (const combiner of this.definition.combiner && this.reduces > 0 ? (["once", "repeatedly"] as const) : []) {
      const change = await this.change({ splits, combiner }, small);
      yield finding(`the combiner applied ${combiner}, against never`, change, ADVICE.combiner);
      if (change) break;
    }
    const fresh = await this.run({ splits, freshWorkers: true });
    yield finding("a fresh worker for each task", describeChange(small, fresh, EXACT), ADVICE.workers);
    if (typeof fresh === "string") return;
    const retried = await this.run({ splits, freshWorkers: true, retry: true });
    yield finding("every task retried", describeChange(fresh, retried, EXACT), ADVICE.retry);
  }

  private async reducerCounts(): Promise<Finding> {
    const { definition, reduces, base } = this;
    const isFixed = definition.conf?.[jobProperties.reduces.name] !== undefined && !definition.totalOrder;
    if (isFixed && !splitGroup(definition, base.shuffled, reduces)) {
      return { title: "other numbers of reducers", verdict: "skipped", detail: "The job's `conf` fixes the number." };
    }
    const counts = (isFixed ? [1] : [1, 2, 3, 7]).filter((count) => count !== reduces);
    for (const count of counts) {
      const after = await this.run({ splits: this.splits, reduces: count });
      const change = describeChange(base, after, this.tolerance);
      if (!change) continue;
      const title = `${plural(count, "reducer")}, against ${reduces}`;
      const split =
        typeof after === "string" ? undefined : splitGroup(definition, base.shuffled, count > 1 ? count : reduces);
      return finding(title, change, split ? `${ADVICE.partitioner}\n${split}` : ADVICE.reducers);
    }
    return { title: `other numbers of reducers: ${counts.join(", ")}`, verdict: "ok" };
  }

  private run(way: Way): Promise<Outcome> {
    return runTrial(this.subject, way);
  }

  private async change(way: Way, before = this.base): Promise<string | undefined> {
    return describeChange(before, await this.run(way), this.tolerance);
  }
}
