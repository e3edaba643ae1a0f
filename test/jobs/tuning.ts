// Jobs that are slow in one way each, and their mended twins. Every input line is a key.
import { setTimeout } from "node:timers/promises";
import { type Context, defineJob, sum, t } from "howdah";

const types = { key: t.text, value: t.long };
const mapper = (_offset: number, line: string, context: Context<string, number>): void => context.write(line, 1);

export const counting = defineJob({ ...types, mapper, combiner: sum, reducer: sum });
export const uncombined = defineJob({ ...types, mapper, reducer: sum });
export const sorting = defineJob({ ...types, mapper });

export const lopsided = defineJob({ ...types, mapper, partitioner: (key) => (key.endsWith("00") ? 1 : 0) });

/** Stands for a reducer that calls a slow service. */
export const slowToReduce = defineJob({
  ...types,
  mapper,
  async reducer(key, _values, context) {
    await setTimeout(4);
    context.write(key, 1);
  },
});

/** Waits as it would for a slow disk, once for each map. */
export const waiting = defineJob({
  ...types,
  async mapper(offset, line, context) {
    if (offset === 0) await setTimeout(context.conf.getInt("wait", 0));
    context.write(line, 1);
  },
});

function slowChecksum(text: string, rounds: number): number {
  let checksum = text.length;
  for (let i = 0; i < rounds; i++) checksum = (checksum * 31 + i) % 1_000_003;
  return checksum;
}

export const computing = defineJob({
  ...types,
  mapper: (_offset, line, context) => context.write(line, slowChecksum(line, context.conf.getInt("rounds", 0))),
});
