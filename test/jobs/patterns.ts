// Jobs for total-order.test.ts and join.test.ts.
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { csvInput, defineJob, defineJoin, generatedInput, keyValueTextInput, Mapper, sum, t } from "howdah";

const sorting = { input: keyValueTextInput(), key: t.text, value: t.text, totalOrder: true };
const lowerCase = (a, b) => Number(a.toLowerCase() > b.toLowerCase()) - Number(a.toLowerCase() < b.toLowerCase());
const countValues = (key, values, context) => context.write(key, String([...values].length));

export const sorted = {
  lines: defineJob(sorting),
  byMappedKey: defineJob({
    key: t.desc(t.int),
    value: t.null,
    totalOrder: true,
    mapper(_offset, line, context) {
      context.counter("test", "calls").increment();
      context.writeTo("seen", 0, null);
      context.write(Number(line), null);
    },
  }),
  counts: defineJob({
    ...sorting,
    value: t.int,
    mapper: (key, _value, context) => context.write(key, 1),
    combiner: sum,
    reducer: sum,
  }),
  ignoringCase: defineJob({ ...sorting, sortComparator: (a, b) => lowerCase(b, a), reducer: countValues }),
  byInitial: defineJob({ ...sorting, groupingComparator: (a, b) => lowerCase(a[0], b[0]), reducer: countValues }),
  byFirstField: defineJob({
    ...sorting,
    key: t.tuple(t.text, t.text),
    outputKey: t.text,
    groupBy: 1,
    mapper: (key, value, context) => context.write([key, value], value),
    reducer: ([key], values, context) => countValues(key, values, context),
  }),
  csv: defineJob({ ...sorting, input: csvInput(), mapper: (_offset, row, context) => context.write(row.id, "") }),
  generated: defineJob({ input: generatedInput({ records: 8000 }), key: t.long, value: t.null, totalOrder: true }),
  prefixed: defineJob({
    ...sorting,
    mapper: class extends Mapper {
      setup(context) {
        this.prefix = readFileSync(context.cacheFile("prefix"), "utf8");
      }
      map(key, value, context) {
        context.write(this.prefix + key, value);
      }
    },
  }),
};

const side = { input: keyValueTextInput(), value: t.text };
const joining = { key: t.text, left: side, right: side, outputValue: t.text };
const joiner = (key, left, right, context) => context.write(key, `${left}|${right}`);

export const joins = {
  inner: defineJoin({ ...joining, joiner }),
  left: defineJoin({ ...joining, type: "left", joiner }),
  right: defineJoin({ ...joining, type: "right", joiner }),
  full: defineJoin({ ...joining, type: "full", joiner }),
  // The same answer as `full`, by every slower road.
  fullAsync: defineJoin({
    ...joining,
    type: "full",
    totalOrder: true,
    left: {
      ...side,
      async mapper(key, value, context) {
        await setImmediate();
        context.write(key, value);
      },
    },
    right: {
      input: keyValueTextInput(),
      value: t.struct({ text: t.text, file: t.text }),
      mapper: class extends Mapper {
        records = [];
        map(key, text, context) {
          this.records.push([key, { text, file: context.inputFile }]);
        }
        cleanup(context) {
          for (const [key, value] of this.records) context.write(key, value);
        }
      },
    },
    async joiner(key, left, right, context) {
      await setImmediate();
      joiner(key, left, right?.text, context);
    },
  }),
};
