// Lets several workers share one reduce attempt, so that a job with one reducer still uses every core.
// Each takes a range of keys and appends its piece of the output in turn (task/piece-sink.ts).
import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { MB } from "../../base/display.js";
import { spillCompressor } from "../../compression/index.js";
import { Counters } from "../../model/counters.js";
import { cutIntoRanges, type KeyRange } from "../../shuffle/key-range.js";
import { type Segment, totalBytes } from "../../shuffle/run.js";
import { canReduceByRange } from "../../task/built-in-reducers.js";
import { hottest } from "../../task/hot-keys.js";
import { Keys } from "../../task/keys.js";
import type { Outcome } from "../../task/run-attempt.js";
import type { AttemptSpec, HotKey, ReduceWork } from "../../task/work.js";
import type { JobPlan } from "../plan.js";

/** More ranges than workers even out the load, and let the disk start on the output early. */
const RANGES_PER_WORKER = 12;
const MIN_RANGE_BYTES = 4 * MB;

/** How to divide a partition: into one range, unless workers would idle and no code could tell the difference. */
export async function planRanges(plan: JobPlan, segments: readonly Segment[], workers: number): Promise<KeyRange[]> {
  const { definition, conf, reduces } = plan;
  const wanted = Math.ceil((workers * RANGES_PER_WORKER) / reduces);
  const count = Math.min(wanted, Math.floor(totalBytes(segments) / MIN_RANGE_BYTES));
  if (count < 2 || reduces >= workers || !canReduceByRange(definition, conf)) return [{}];
  // Each search for a cut reads whole blocks, so a huge record would be in memory many times over.
  if (segments.some(({ largestBlock }) => largestBlock > MIN_RANGE_BYTES)) return [{}];
  const { prefixEnd = (record) => record.valueStart } = new Keys(definition, reduces).grouping;
  return cutIntoRanges(segments, count, { compressor: await spillCompressor(conf), onBlock() {} }, prefixEnd);
}

export async function runByRanges(
  spec: AttemptSpec & { readonly work: ReduceWork },
  ranges: readonly KeyRange[],
  runPiece: (piece: AttemptSpec, signal: AbortSignal) => Promise<Outcome>,
): Promise<Outcome> {
  const failed = new AbortController();
  setMaxListeners(0, failed.signal);
  const turn = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const pieces = ranges.map((range, index) => {
    const work = { ...spec.work, piece: { range, index, turn } };
    return runPiece({ ...spec, work, scratchFolder: join(spec.scratchFolder, String(index)) }, failed.signal);
  });
  const settled = Promise.allSettled(pieces);
  const counters = new Counters();
  let hotKeys: HotKey[] = [];
  let files: readonly string[] = [];
  try {
    for (const piece of pieces) {
      const outcome = await piece;
      if ("failure" in outcome) return outcome;
      Atomics.add(turn, 0, 1);
      Atomics.notify(turn, 0);
      counters.add(outcome.result.counters);
      hotKeys = hottest([...hotKeys, ...outcome.result.hotKeys]);
      files = outcome.result.files;
    }
    return { result: { counters: counters.toJSON(), files, runs: [], hotKeys } };
  } finally {
    failed.abort();
    await settled;
  }
}
