// Small jobs that between them use every kind of file that the local runner writes.
import { defineJob, namedOutput, sum, t } from "howdah";

const text = { key: t.text, value: t.text };
/** A rival job's output differs in every record, so that a mixture would show. */
const mark = (context) => context.conf.get("test.mark") ?? "";

export const sorted = defineJob({
  ...text,
  conf: { "mapreduce.task.io.sort.mb": 1, "mapreduce.task.io.sort.factor": 2, "mapreduce.job.reduces": 2 },
  mapper(offset, line, context) {
    context.counter("test", "lines").increment();
    context.write(line.slice(0, 2), `${mark(context)}${offset} ${line}`.padEnd(30_000));
  },
  reducer(key, values, context) {
    context.counter("test", "groups").increment();
    for (const value of values) context.write(key, `${value.slice(0, 30)}${value.length}`);
  },
});

export const combined = defineJob({
  key: t.text,
  value: t.long,
  mapper(offset, line, context) {
    if (offset === 0) console.log("A line for the attempt's log");
    for (const word of line.split(" ")) context.write(mark(context) + word, 1);
  },
  combiner: sum,
  reducer: sum,
});

/** Large enough for the workers to share its one reducer. */
export const shared = defineJob({
  ...text,
  mapper: (_offset, line, context) => context.write(mark(context) + line, line.padEnd(72_000)),
});

export const mapOnly = defineJob({
  ...text,
  conf: { "mapreduce.job.reduces": 0 },
  mapper: (_offset, line, context) => context.write(mark(context) + line, line.padEnd(4000)),
});

const lengths = namedOutput("lengths", { key: t.text, value: t.int });

export const named = defineJob({
  ...text,
  conf: { "howdah.output.open-files.max": 3 },
  outputs: [lengths],
  mapper(_offset, line, context) {
    context.writeTo(lengths, mark(context) + line, line.length);
    context.write(line.slice(0, 2), mark(context) + line);
  },
  reducer(key, values, context) {
    for (const value of values) context.writeTo(`by/${Number(key) % 3}/part`, key, value);
  },
});
