// Jobs for job-control.test.ts and read-output.test.ts.
import { setTimeout } from "node:timers/promises";
import {
  Configured,
  csvOutput,
  defineJob,
  generatedInput,
  JobControl,
  jsonLinesOutput,
  namedOutput,
  parquetOutput,
  sequenceFileInput,
  sequenceFileOutput,
  sum,
  t,
  textOutput,
} from "howdah";

const numbers = { key: t.text, value: t.long };
const step = { ...numbers, input: sequenceFileInput(numbers), output: sequenceFileOutput() };

export const count = defineJob({
  ...numbers,
  name: "count",
  output: sequenceFileOutput(),
  mapper: (_offset, line, context) => context.write(line, 1),
  reducer: sum,
});

export const halve = defineJob({
  ...step,
  name: "halve",
  mapper(word, number, context) {
    if (number > 2) context.counter("test", "large").increment();
    context.write(word, Math.ceil(number / 2));
  },
});

export const total = defineJob({ ...step, name: "total", output: textOutput(), reducer: sum });
export const asDoubles = defineJob({ ...step, input: sequenceFileInput({ key: t.text, value: t.double }) });

export const broken = defineJob({
  ...step,
  name: "broken",
  conf: { "mapreduce.map.maxattempts": 1 },
  mapper() {
    throw new Error("broken");
  },
});

const endless = defineJob({
  ...step,
  async mapper() {
    await setTimeout(60_000);
  },
});

export class Endless extends Configured {
  async run([input, output]) {
    const succeeded = await JobControl.run(this.getConf(), (control) => {
      control.addJob(endless).addInput(control.addJob(count).addInputPath(input)).setOutputPath(output);
    });
    return succeeded ? 0 : 1;
  }
}

/** What the `writers` write. They run inline, and share this module with the test. */
export const given = { records: [] };

export const words = namedOutput("words", { key: t.text, value: t.null, output: jsonLinesOutput() });
export const routing = defineJob({
  key: t.text,
  value: t.int,
  outputs: [words],
  mapper(_offset, line, context) {
    context.write(line, 1);
    context.writeTo(words, line, null);
    context.writeTo("by/length", line, line.length);
  },
});

const formats = {
  text: textOutput(),
  csv: csvOutput(),
  bareCsv: csvOutput({ header: false, separator: ";", escapeFormulas: false }),
  jsonLines: jsonLinesOutput(),
  parquet: parquetOutput(),
  sequenceFile: sequenceFileOutput(),
};

const types = {
  texts: [t.text, t.text],
  line: [t.text, t.null],
  scalars: [t.tuple(t.desc(t.int), t.text, t.bigint), t.tuple(t.double, t.float, t.boolean, t.bytes, t.long)],
  nested: [t.null, t.struct({ id: t.bigint, items: t.array(t.tuple(t.text, t.double, t.bytes)), none: t.null })],
  json: [t.long, t.json()],
};

/** By format, then by types. */
export const writers = {};
for (const [format, output] of Object.entries(formats)) {
  writers[format] = {};
  for (const [name, [key, value]] of Object.entries(types)) {
    writers[format][name] = defineJob({
      input: generatedInput({ records: 1 }),
      output,
      key,
      value,
      conf: { "mapreduce.job.reduces": 0, "howdah.local.inline": true },
      mapper(_key, _value, context) {
        for (const [key, value] of given.records) context.write(key, value);
      },
    });
  }
}
