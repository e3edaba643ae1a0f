// One map attempt: splits in, and sorted runs out; or output files, if the job has no reducers.
import { MB } from "../base/display.js";
import { spillCompressor } from "../compression/index.js";
import { jobProperties } from "../conf/properties/job.js";
import { patternProperties } from "../conf/properties/patterns.js";
import type { Run } from "../shuffle/run.js";
import type { Attempt } from "./attempt.js";
import { BadRecords, Effects } from "./bad-records.js";
import { Combiner } from "./combiner.js";
import { CombiningOutput } from "./combining-output.js";
import { type Collector, TaskContext } from "./context.js";
import { Keys } from "./keys.js";
import { MapFeed } from "./map-feed.js";
import type { OutputFiles } from "./output-files.js";
import { SortedOutput } from "./sorted-output.js";
import { sourceOf } from "./sources.js";
import { startMapper, withLifecycle } from "./user-code.js";
import type { MapWork } from "./work.js";

/** The combining table's share of the task's memory. */
const TABLE_SHARE = 0.45;

export async function runMap(attempt: Attempt, work: MapWork, files: OutputFiles): Promise<Run[]> {
  const { definition, conf } = attempt.job;
  const reduces = conf.read(jobProperties.reduces);
  if (reduces === 0) {
    const part = files.openMain();
    await mapInto(part, attempt, work, files);
    attempt.counters.task("MAP_OUTPUT_RECORDS").increment(part.records);
    return [];
  }

  const cutPoints = definition.totalOrder ? (conf.read(patternProperties.cutPoints) ?? "") : undefined;
  const keys = new Keys(definition, reduces, cutPoints);
  const combiner = definition.combiner && new Combiner(attempt, keys, definition.combiner);
  const budget = conf.read(jobProperties.sortMegabytes) * MB;
  // A table would reorder the values of keys that differ in their bytes but are equal to a comparator.
  const tableBudget = combiner && !keys.order ? Math.floor(budget * TABLE_SHARE) : 0;
  const store = attempt.runStore(await spillCompressor(conf));
  const sorted = new SortedOutput(attempt, keys, combiner, store, budget - tableBudget);
  const output = combiner && tableBudget ? new CombiningOutput(attempt, keys, combiner, sorted, tableBudget) : sorted;

  await attempt.call(() => combiner?.setup());
  await mapInto(output, attempt, work, files);
  let runs: Run[] = [];
  await attempt.call(() => {
    runs = output.finish();
    combiner?.cleanup();
  });
  attempt.counters.task("COMBINE_OUTPUT_RECORDS").increment(combiner?.outputRecords ?? 0);
  return runs;
}

async function mapInto(records: Collector, attempt: Attempt, { splits }: MapWork, files: OutputFiles): Promise<void> {
  const { input, mapper } = sourceOf(attempt.job.definition, splits[0]?.source);
  const badRecords = new BadRecords(attempt, files);
  const effects = badRecords.budget > 0 ? new Effects(attempt, records, files) : undefined;
  const destination = { records, file: files.file.bind(files) };
  const newContext = (): TaskContext => effects?.newContext() ?? new TaskContext(attempt, destination);

  attempt.inputFile = splits[0]?.path;
  const code = startMapper(mapper);
  const feed = new MapFeed(attempt, code.run, newContext, badRecords, effects);
  await withLifecycle(attempt, code, newContext(), () => feed.readAll(input, splits));
  badRecords.close();
}
