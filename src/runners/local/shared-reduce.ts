// Lets several workers share one reduce attempt, so that a job with one reducer still uses every core.
// Each takes a range of keys and writes a piece, and the pieces are joined in order as they finish.
import { setMaxListeners } from "node:events";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { MB } from "../../base/display.js";
import { spillCompressor } from "../../compression/index.js";
import { BackgroundSync } from "../../fs/background-sync.js";
import { explainDiskError } from "../../fs/disk.js";
import { removeFolder } from "../../fs/scratch.js";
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
const RANGES_PER_WORKER = 8;
const MIN_RANGE_BYTES = 4 * MB;

/** How to divide a partition: into one range, unless workers would idle and no code could tell the difference. */
export async function planRanges(plan: JobPlan, segments: readonly Segment[], workers: number): Promise<KeyRange[]> {
  const { definition, conf, reduces } = plan;
  const wanted = Math.ceil((workers * RANGES_PER_WORKER) / reduces);
  const count = Math.min(wanted, Math.floor(totalBytes(segments) / MIN_RANGE_BYTES));
  if (count < 2 || reduces >= workers || !canReduceByRange(definition, conf)) return [{}];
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
  const pieces = ranges.map((range, i) => {
    const outputFolder = i === 0 ? spec.outputFolder : `${spec.outputFolder}.${i}`;
    const scratchFolder = join(spec.scratchFolder, String(i));
    const outcome = runPiece({ ...spec, work: { ...spec.work, range }, outputFolder, scratchFolder }, failed.signal);
    return { outputFolder, outcome };
  });
  const settled = Promise.allSettled(pieces.map(({ outcome }) => outcome));
  const joiner = new Joiner();
  const counters = new Counters();
  let hotKeys: HotKey[] = [];
  let files: readonly string[] = [];
  try {
    for (const piece of pieces) {
      const outcome = await piece.outcome;
      if ("failure" in outcome) return outcome;
      counters.add(outcome.result.counters);
      hotKeys = hottest([...hotKeys, ...outcome.result.hotKeys]);
      files = outcome.result.files;
      if (piece.outputFolder === spec.outputFolder) continue;
      for (const name of files) await joiner.append(join(piece.outputFolder, name), join(spec.outputFolder, name));
      removeFolder(piece.outputFolder);
    }
    await joiner.unsynced.finish();
    return { result: { counters: counters.toJSON(), files, runs: [], hotKeys } };
  } finally {
    failed.abort();
    await settled;
  }
}

class Joiner {
  readonly unsynced = new BackgroundSync();
  private readonly buffer = Buffer.allocUnsafeSlow(MB);

  async append(piece: string, whole: string): Promise<void> {
    const from = await open(piece, "r");
    try {
      const to = await open(whole, "a");
      try {
        for (let read = await from.read(this.buffer); read.bytesRead > 0; read = await from.read(this.buffer)) {
          await to.appendFile(this.buffer.subarray(0, read.bytesRead));
        }
      } finally {
        await to.close();
      }
      this.unsynced.add(whole);
    } catch (error) {
      throw explainDiskError(error, whole);
    } finally {
      await from.close();
    }
  }
}
