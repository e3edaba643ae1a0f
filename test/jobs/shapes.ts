// One job for each path through the engine. Each input line is "key number".
import { defineJob, fold, Mapper, max, Reducer, sum, t } from "howdah";

const parse = (line) => [line.slice(0, line.lastIndexOf(" ")), Number(line.slice(line.lastIndexOf(" ") + 1))];
const numbers = (_offset, line, context) => context.write(...parse(line));
const digits = (_offset, line, context) => context.write(parse(line)[0], `${parse(line)[1]},`);
const concatenate = fold((a, b) => a + b);
const joinValues = (key, values, context) => context.write(key, [...values].join(""));

export const shapes = {
  sum: defineJob({ key: t.text, value: t.int, outputValue: t.long, mapper: numbers, combiner: sum, reducer: sum }),
  max: defineJob({ key: t.text, value: t.int, mapper: numbers, combiner: max, reducer: max }),
  bigSum: defineJob({
    key: t.text,
    value: t.bigint,
    mapper: (_offset, line, context) => context.write(parse(line)[0], BigInt(parse(line)[1])),
    combiner: sum,
    reducer: sum,
  }),
  identity: defineJob({ key: t.text, value: t.int, mapper: numbers }),
  fold: defineJob({ key: t.text, value: t.text, mapper: digits, combiner: concatenate, reducer: concatenate }),
  handWritten: defineJob({ key: t.text, value: t.text, mapper: digits, combiner: joinValues, reducer: joinValues }),
  asyncClasses: defineJob({
    key: t.text,
    value: t.text,
    mapper: class extends Mapper {
      async map(offset, line, context) {
        await null;
        digits(offset, line, context);
      }
    },
    reducer: class extends Reducer {
      async reduce(key, values, context) {
        await null;
        joinValues(key, values, context);
      }
    },
  }),
  byParity: defineJob({
    key: t.text,
    value: t.text,
    mapper: digits,
    partitioner: (_key, value, count) => (Number.parseInt(value, 10) & 1) % count,
    combiner: concatenate,
    reducer: concatenate,
  }),
  secondarySort: defineJob({
    key: t.tuple(t.text, t.desc(t.int)),
    value: t.int,
    groupBy: 1,
    mapper: (_offset, line, context) => context.write(parse(line), parse(line)[1]),
    combiner: max,
    reducer: max,
  }),
  byLength: defineJob({
    key: t.text,
    value: t.text,
    mapper: digits,
    partitioner: (key, _value, count) => key.length % count,
    sortComparator: (a, b) => b.length - a.length,
    combiner: concatenate,
    reducer: joinValues,
  }),
};
