// Other ways to write a count or a sort than the fastest.
import { type Context, defineJob, keyValueTextInput, Mapper, Reducer, sum, t } from "howdah";

function words(offset: number, line: string, context: Context<string, number>): void {
  for (const word of line.split(" ")) context.write(word, 1);
}

function add(word: string, counts: Iterable<number>, context: Context<string, number>): void {
  let total = 0;
  for (const count of counts) total += count;
  context.write(word, total);
}

export const handWritten = defineJob({ key: t.text, value: t.long, mapper: words, combiner: add, reducer: add });

export const noCombiner = defineJob({ key: t.text, value: t.long, mapper: words, reducer: sum });

export const asynchronous = defineJob({
  key: t.text,
  value: t.long,
  mapper: async (offset, line, context) => words(offset, line, context),
  combiner: sum,
  reducer: async (word, counts, context) => add(word, counts, context),
});

export const classes = defineJob({
  key: t.text,
  value: t.long,
  mapper: class extends Mapper<number, string, string, number> {
    map = words;
  },
  combiner: sum,
  reducer: class extends Reducer<string, number> {
    reduce = add;
  },
});

export const countLines = defineJob({
  key: t.text,
  value: t.long,
  mapper: (offset, line, context) => context.write(line, 1),
  combiner: sum,
  reducer: sum,
});

export const byComparator = defineJob({
  key: t.text,
  value: t.null,
  mapper: (offset, line, context) => context.write(line, null),
  sortComparator: (a, b) => (a < b ? -1 : a > b ? 1 : 0),
});

export const byKey = defineJob({ input: keyValueTextInput(), key: t.text, value: t.text });

export const jsonValues = defineJob({
  key: t.text,
  value: t.json<{ time: number; page: string }>(),
  outputValue: t.text,
  mapper(offset, line, context) {
    const [user = "", time, page = ""] = line.split("\t");
    context.write(user, { time: Number(time), page });
  },
  reducer(user, clicks, context) {
    let last = { time: 0, page: "" };
    for (const click of clicks) if (click.time > last.time) last = click;
    context.write(user, last.page);
  },
});

export const mapOnly = defineJob({
  key: t.text,
  value: t.null,
  conf: { "mapreduce.job.reduces": 0 },
  mapper(offset, line, context) {
    if (line.includes("mobile")) context.write(line, null);
  },
});
