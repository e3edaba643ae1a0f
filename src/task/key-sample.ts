// Runs a job's mappers on short stretches of input, only to see which keys they write. Nothing else that they do counts.
import { ByteWriter } from "../base/byte-writer.js";
import { MB } from "../base/display.js";
import { Configuration } from "../conf/configuration.js";
import { inputProperties } from "../conf/properties/input.js";
import { jobProperties } from "../conf/properties/job.js";
import { fileSystemFor } from "../fs/index.js";
import type { InputFormat, RecordBatch } from "../model/input-format.js";
import type { DataType } from "../model/types/data-type.js";
import { type Attempt, isPromise } from "./attempt.js";
import { type Collector, TaskContext } from "./context.js";
import { chooseCutPoints } from "./cut-points.js";
import { Keys } from "./keys.js";
import { sourceOf } from "./sources.js";
import { startMapper, type UserCode, withLifecycle } from "./user-code.js";
import type { MapSplit } from "./work.js";

const RECORDS_PER_BATCH = 100;
const SAMPLE_BYTES = 16 * MB;
/** About what a kept key costs beyond its bytes. */
const KEY_OVERHEAD = 200;

type InputRecord = [key: unknown, value: unknown];

const NOWHERE: Collector = { write() {} };

/** A split that is listed n times gives its first n batches. */
export async function sampleCutPoints(attempt: Attempt, stretches: readonly MapSplit[]): Promise<string> {
  const { definition, conf } = attempt.job;
  const keys = new Keys(definition, conf.read(jobProperties.reduces));
  const sample = new KeySample(keys.type);
  const random = seededRandom();
  const context = new TaskContext(attempt, { records: sample, file: () => NOWHERE });
  for (const source of new Set(stretches.map(({ source }) => source))) {
    const { input, mapper } = sourceOf(definition, source);
    const splits = [...new Set(stretches)].filter((split) => split.source === source);
    attempt.inputFile = splits[0]!.path;
    const code = startMapper(mapper);
    await withLifecycle(attempt, code, context, async () => {
      for (const split of splits) {
        attempt.inputFile = split.path;
        const batches = stretches.lastIndexOf(split) - stretches.indexOf(split) + 1;
        for await (const records of someRecords(input, split, batches, conf, random)) {
          await attempt.call(() => mapAll(records, code, context));
        }
      }
    });
  }
  return chooseCutPoints(keys, sample.keys);
}

/** One record from each stride of the split's first batches: a random one, since input often repeats in a cycle. */
async function* someRecords(
  input: InputFormat<unknown, unknown>,
  split: MapSplit,
  batches: number,
  conf: Configuration,
  random: () => number,
): AsyncIterable<InputRecord[]> {
  let stride = 1;
  let left = batches;
  for await (const { keys, values } of batchesOf(input, split, conf)) {
    if (keys.length === 0) continue;
    stride = Math.max(stride, keys.length / RECORDS_PER_BATCH);
    yield Array.from({ length: Math.floor(keys.length / stride) }, (_, i) => {
      const index = Math.floor((i + random()) * stride);
      return [keys[index], values[index]];
    });
    if (--left === 0) return;
  }
}

/** To find where a row starts, CSV may look back as far as the record limit. So a low limit is tried first. */
async function* batchesOf(
  input: InputFormat<unknown, unknown>,
  split: MapSplit,
  conf: Configuration,
): AsyncIterable<RecordBatch<unknown, unknown>> {
  async function* open(start?: number, end?: number): AsyncIterable<Buffer> {
    yield* (await fileSystemFor(split.path, conf)).read(split.path, start, end);
  }
  const limited = new Configuration(conf);
  limited.setInt(inputProperties.maxRecordBytes.name, MB);
  try {
    yield* input.read(split, { conf: limited, open, reject() {} });
  } catch {
    yield* input.read(split, { conf, open, reject() {} });
  }
}

async function mapAll(
  records: readonly InputRecord[],
  { run }: UserCode<unknown>,
  context: TaskContext,
): Promise<void> {
  for (const [key, value] of records) {
    context.progress();
    try {
      const outcome = run(key, value, context);
      if (isPromise(outcome)) await outcome;
    } catch {
      // The task that owns this record will report it, retry it or set it aside.
    }
  }
}

/** Park and Miller's generator. The same job must get the same cut points every time. */
function seededRandom(): () => number {
  let seed = 1;
  return () => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed / 0x7fffffff;
  };
}

/** Keeps every key with one chance, which halves whenever the sample grows too large. */
class KeySample implements Collector {
  keys: Buffer[] = [];
  private readonly out = new ByteWriter();
  private bytes = 0;
  private chance = 1;
  private readonly random = seededRandom();

  constructor(private readonly type: DataType<unknown>) {}

  write(key: unknown): void {
    if (this.random() >= this.chance) return;
    this.out.length = 0;
    try {
      this.type.encode(key, this.out, true);
    } catch {
      // As for a mapper that throws.
      return;
    }
    this.keep(Buffer.from(this.out.written()));
    if (this.bytes > SAMPLE_BYTES) this.halve();
  }

  private keep(key: Buffer): void {
    this.keys.push(key);
    this.bytes += key.length + KEY_OVERHEAD;
  }

  private halve(): void {
    const { keys } = this;
    this.keys = [];
    this.bytes = 0;
    this.chance /= 2;
    for (const key of keys) if (this.random() < 0.5) this.keep(key);
  }
}
