// Advice on how the work is divided among tasks.
import { formatBytes, formatCount, formatDuration, formatPercent, MB, plural, preview } from "../../base/display.js";
import { codecForPath } from "../../compression/index.js";
import { inputProperties } from "../../conf/properties/input.js";
import { jobProperties } from "../../conf/properties/job.js";
import type { Advice } from "../model.js";
import type { DoneTask, Facts, PhaseFacts } from "./facts.js";

/** A task below both figures spends much of its time on starting and ending, which on a cluster takes a JVM. */
const TINY = { local: { bytes: MB, time: 100 }, yarn: { bytes: 16 * MB, time: 10_000 } };
/** A task with this much more than an even share for each worker ends long after the others. */
const UNEVEN = 1.5;

const inputOf = ({ input }: DoneTask): number => input?.bytes ?? 0;
const recordsOf = (task: DoneTask): number => task.count("REDUCE_INPUT_RECORDS");

/** The evidence, if the phase has a great many tiny tasks. */
function tinyTasks({ job, slots }: Facts, phase: PhaseFacts, size: (task: DoneTask) => number): string | undefined {
  const [bytes, time, tiny] = [phase.median(size), phase.median((task) => task.time), TINY[job.runner]];
  if (!phase.isSlow || phase.tasks.length < Math.max(50, 10 * slots)) return undefined;
  if (bytes >= tiny.bytes || time >= tiny.time) return undefined;
  return `A typical one of the ${formatCount(phase.tasks.length)} read ${formatBytes(bytes)} in ${formatDuration(time)}.`;
}

export function tooManyMaps(facts: Facts): Advice | undefined {
  const { maps } = facts;
  const evidence = maps.total(inputOf) > 0 && tinyTasks(facts, maps, inputOf);
  if (!evidence) return undefined;
  const { minSplitBytes, maxSplitBytes, linesPerMap } = inputProperties;
  const lever = [linesPerMap, maxSplitBytes].find(({ name }) => facts.conf.isSet(name)) ?? minSplitBytes;
  const cure =
    maps.median(({ input }) => Number(input?.isWholeFile)) === 1
      ? `Set ${jobProperties.packFiles.name}=true, so that small files share a task.`
      : `Raise ${lever.name}, until a map reads 32 MB or more.`;
  return { code: "TOO_MANY_MAPS", finding: "There are too many maps", evidence, cure };
}

export function oversizedMap(facts: Facts): Advice | undefined {
  const { maps, slots } = facts;
  const largest = maps.largest(inputOf);
  const total = maps.total(inputOf);
  if (!maps.matters || !largest?.input || inputOf(largest) <= (UNEVEN * total) / slots) return undefined;
  if (largest.time < maps.time / 2) return undefined;
  const { path, bytes } = largest.input;
  const evidence =
    `One map read ${formatBytes(bytes)} of ${path}, ${formatPercent(bytes / total)} of the input, ` +
    `for ${formatDuration(largest.time)}, while ${slots} could have run at once.`;
  if (isUnsplittable(facts, largest.input)) {
    const cure = `Store it as ${slots} or more files, or in a form that can be split: plain lines, bzip2 or Parquet.`;
    return { code: "UNSPLITTABLE_FILE", finding: "A file that cannot be split holds the job up", evidence, cure };
  }
  const { minSplitBytes, maxSplitBytes } = inputProperties;
  const size = Math.ceil(total / (2 * slots));
  const unset = facts.conf.read(minSplitBytes) > size ? `, and unset ${minSplitBytes.name}` : "";
  const cure = `Set ${maxSplitBytes.name}=${size}${unset}.`;
  return { code: "TOO_FEW_MAPS", finding: "There are too few maps", evidence, cure };
}

/** By its codec, or because its format left it whole although a split should have been far smaller. */
function isUnsplittable({ conf, job }: Facts, { path, bytes, isWholeFile }: NonNullable<DoneTask["input"]>): boolean {
  const { minSplitBytes, maxSplitBytes, localBlockSize } = inputProperties;
  const block = job.runner === "local" ? conf.read(localBlockSize) : 512 * MB;
  const splitSize = Math.max(conf.read(minSplitBytes), Math.min(conf.read(maxSplitBytes) ?? Infinity, block));
  return isWholeFile && (codecForPath(path)?.splittable === false || bytes > UNEVEN * splitSize);
}

export function tooManyReducers(facts: Facts): Advice | undefined {
  const evidence = tinyTasks(facts, facts.reduces, (task) => task.count("REDUCE_SHUFFLE_BYTES"));
  if (!evidence) return undefined;
  const enough = Math.max(facts.slots, Math.ceil(facts.reduces.count("REDUCE_SHUFFLE_BYTES") / (256 * MB)));
  const cure = `Set ${jobProperties.reduces.name}=${enough}.`;
  return { code: "TOO_MANY_REDUCERS", finding: "There are too many reducers", evidence, cure };
}

export function tooFewReducers({ maps, reduces, slots }: Facts): Advice | undefined {
  const { tasks, time } = reduces;
  if (!reduces.matters || tasks.length * UNEVEN > slots || time < maps.time / 3) return undefined;
  const isShared = tasks.some(({ attempt }) => attempt.pieces);
  const largestGroup = Math.max(...tasks.map(({ attempt }) => attempt.hotKeys?.[0]?.records ?? 1));
  if (isShared || largestGroup > reduces.total(recordsOf) / 2) return undefined;
  return {
    code: "TOO_FEW_REDUCERS",
    finding: "There are too few reducers",
    evidence: `${plural(tasks.length, "reducer")} ran for ${formatDuration(time)}, while ${slots} could have run at once.`,
    cure: `Set ${jobProperties.reduces.name}=${slots}. If the output must stay in one order, add totalOrder: true.`,
  };
}

export function skewedReducer({ reduces, slots }: Facts): Advice | undefined {
  const largest = reduces.largest(recordsOf);
  if (!reduces.matters || !largest || reduces.tasks.length < 2) return undefined;
  const [records, total] = [recordsOf(largest), reduces.total(recordsOf)];
  if (records <= (UNEVEN * total) / Math.min(slots, reduces.tasks.length)) return undefined;
  const hotKeys = (largest.attempt.hotKeys ?? []).filter((hot) => hot.records >= records / 20);
  const named = hotKeys.map((hot) => `${preview(hot.key)} (${plural(hot.records, "record")})`).join(", ");
  const isFromHotKeys = hotKeys.reduce((sum, hot) => sum + hot.records, 0) > records / 2;
  return {
    code: "SKEWED_REDUCER",
    finding: "One reducer has far more than its share",
    evidence:
      `Reducer ${Number(largest.taskId.split("_").at(-1))} of ${reduces.tasks.length} got ${formatPercent(records / total)} ` +
      `of the records and took ${formatDuration(largest.time)}.${named && ` Its hot keys: ${named}.`}`,
    cure: isFromHotKeys
      ? "Combine or drop those keys in the map, or spread each over several keys and join the results in a second job."
      : "Its keys are many, so change the partitioner, or the number of reducers, to spread them evenly.",
  };
}
