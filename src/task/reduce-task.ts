// One reduce attempt: merges its segments, and calls the reducer on each group.
import { MB } from "../base/display.js";
import { spillCompressor } from "../compression/index.js";
import { jobProperties } from "../conf/properties/job.js";
import type { RecordCursor } from "../shuffle/cursor.js";
import { narrow } from "../shuffle/key-range.js";
import { merge } from "../shuffle/merge.js";
import { mergeDown } from "../shuffle/merge-passes.js";
import { totalBytes } from "../shuffle/run.js";
import { RunCursor } from "../shuffle/run-cursor.js";
import { type Attempt, isPromise } from "./attempt.js";
import { builtInReducer } from "./built-in-reducers.js";
import { TaskContext } from "./context.js";
import { Groups } from "./groups.js";
import { HotKeys } from "./hot-keys.js";
import { dropKept } from "./kept-memory.js";
import { Keys } from "./keys.js";
import type { OutputFile, OutputFiles } from "./output-files.js";
import { startReducer, withLifecycle } from "./user-code.js";
import { Values } from "./values.js";
import type { HotKey, ReduceWork } from "./work.js";

export async function runReduce(attempt: Attempt, work: ReduceWork, files: OutputFiles): Promise<HotKey[]> {
  const { definition, conf } = attempt.job;
  if (!work.piece) dropKept();
  const keys = new Keys(definition, conf.read(jobProperties.reduces));
  const records = await openMerged(attempt, work, keys);
  try {
    const reduction = new Reduction(attempt, keys, new Groups(records, keys.grouping));
    const part = files.openMain();
    const builtIn = builtInReducer(attempt, reduction.groups, part);
    if (builtIn) reduction.runBuiltIn(builtIn);
    else await reduction.runUserCode(part, files);
    attempt.counters.task("REDUCE_INPUT_GROUPS").increment(reduction.groups.group - 1);
    attempt.counters.task("REDUCE_INPUT_RECORDS").increment(reduction.groups.records);
    attempt.counters.task("REDUCE_OUTPUT_RECORDS").increment(part.records);
    return reduction.hotKeys.keys;
  } finally {
    records.close();
  }
}

async function openMerged(attempt: Attempt, { segments, piece }: ReduceWork, keys: Keys): Promise<RecordCursor> {
  const { conf } = attempt.job;
  let bytesToRead = Infinity;
  const store = attempt.runStore(await spillCompressor(conf), (bytes) => {
    attempt.pulse.fraction += bytes / bytesToRead;
  });
  const narrowed = piece ? segments.flatMap((segment) => narrow(segment, piece.range, store)) : segments;
  const factor = conf.read(jobProperties.mergeFactor);
  const bytes = conf.read(jobProperties.sortMegabytes) * MB;
  const final = mergeDown(narrowed, { factor, bytes, order: keys.order }, store);
  attempt.counters.task("SPILLED_RECORDS").increment(final.spilledRecords);
  bytesToRead = totalBytes(final.segments);
  const cursors = final.segments.map((segment) => new RunCursor(segment, store));
  return merge(cursors, keys.order);
}

class Reduction {
  readonly hotKeys: HotKeys;
  private inGroup = false;
  private recordsBeforeGroup = 0;

  constructor(
    private readonly attempt: Attempt,
    private readonly keys: Keys,
    readonly groups: Groups,
  ) {
    this.hotKeys = new HotKeys(keys.type);
    attempt.place = () => (this.inGroup ? { key: this.key() } : {});
  }

  runBuiltIn(reduceGroup: () => void): void {
    while (this.nextGroup()) reduceGroup();
  }

  async runUserCode(part: OutputFile, files: OutputFiles): Promise<void> {
    const { attempt, groups } = this;
    const { reducer, value: valueType } = attempt.job.definition;
    const destination = { records: part, file: files.file.bind(files) };
    const code = startReducer("reducer", reducer!);
    const { run } = code;
    let context = new TaskContext(attempt, destination);

    const reduceUntilPromise = (): PromiseLike<unknown> | undefined => {
      while (attempt.calling && this.nextGroup()) {
        attempt.pulse.beat();
        const outcome = run(this.key(), new Values(groups, valueType, attempt), context);
        if (isPromise(outcome)) return outcome;
      }
      return undefined;
    };
    const reduceAll = async (): Promise<void> => {
      for (let pending = reduceUntilPromise(); pending; pending = reduceUntilPromise()) {
        await pending;
        context.settled = true;
        context = new TaskContext(attempt, destination);
      }
      context.settled = true;
    };
    await withLifecycle(attempt, code, new TaskContext(attempt, destination), () => attempt.call(reduceAll));
  }

  private key(): unknown {
    const { memory, keyStart, valueStart } = this.groups.first;
    return this.keys.decode(memory, keyStart, valueStart);
  }

  private nextGroup(): boolean {
    const { groups } = this;
    if (this.inGroup) {
      while (groups.nextRecord());
      this.hotKeys.consider(groups.first, groups.records - this.recordsBeforeGroup);
      this.recordsBeforeGroup = groups.records;
    }
    this.inGroup = groups.nextGroup();
    return this.inGroup;
  }
}
