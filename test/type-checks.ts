// Compiled by type-checks.test.ts and never run. Each @ts-expect-error line must fail to compile, and no other.
import {
  type Context,
  defineJob,
  fold,
  keyValueTextInput,
  Mapper,
  namedOutput,
  Reducer,
  sum,
  t,
  textInput,
} from "howdah";

defineJob({
  key: t.text,
  value: t.long,
  mapper(offset, line, context) {
    context.write(line.trim(), offset + 1);
    // @ts-expect-error: the key is text
    context.write(1, 1);
    // @ts-expect-error: the value is a number
    context.write(line, "1");
  },
  combiner: sum,
  reducer: sum,
});

defineJob({
  key: t.tuple(t.text, t.desc(t.int)),
  value: t.struct({ at: t.bigint, tags: t.array(t.text) }),
  outputKey: t.text,
  outputValue: t.json<{ count: number }>(),
  groupBy: 1,
  mapper(offset, line, context) {
    context.write([line, offset], { at: 1n, tags: [] });
    // @ts-expect-error: the key has two fields
    context.write([line], { at: 1n, tags: [] });
  },
  combiner: fold((a, b) => ({ at: a.at + b.at, tags: a.tags })),
  partitioner: ([name], value, count) => (name.length + value.tags.length) % count,
  async reducer([name], values, context) {
    for (const { tags } of values) context.write(name, { count: tags.length });
    // @ts-expect-error: the output value has a count
    context.write(name, {});
  },
});

defineJob({ key: t.long, value: t.text });
defineJob({ input: keyValueTextInput(), key: t.text, value: t.text });
// @ts-expect-error: offsets and lines are not text and numbers, so a mapper is needed
defineJob({ key: t.text, value: t.long });
// @ts-expect-error: the output types differ, so a reducer is needed
defineJob({ key: t.long, value: t.text, outputValue: t.int });
// @ts-expect-error: text cannot be summed
defineJob({ key: t.long, value: t.text, reducer: sum });

class Words extends Mapper<number, string, string, number> {
  map(_offset: number, line: string, context: Context<string, number>): void {
    context.write(line, 1);
  }
}

class Count extends Reducer<string, number> {
  reduce(word: string, counts: Iterable<number>, context: Context<string, number>): void {
    context.write(word, [...counts].length);
  }
}

defineJob({ key: t.text, value: t.int, mapper: Words, combiner: Count, reducer: Count });
// @ts-expect-error: Words writes text keys
defineJob({ key: t.int, value: t.int, mapper: Words });

const lengths = namedOutput("lengths", { key: t.int, value: t.null });

defineJob({
  inputs: {
    lines: { input: textInput(), mapper: (offset, line, context) => context.write(line, offset) },
    pairs: {
      input: keyValueTextInput(),
      mapper(key, value, context) {
        context.writeTo(lengths, key.length, null);
        // @ts-expect-error: the named output's key is a number
        context.writeTo(lengths, key, null);
        // @ts-expect-error: the value is a number
        context.write(key, value);
      },
    },
  },
  outputs: [lengths],
  key: t.text,
  value: t.long,
});
