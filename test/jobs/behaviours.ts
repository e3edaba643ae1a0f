// Jobs that try the rules of the context, of attempts and of outputs.
import { setTimeout as sleep } from "node:timers/promises";
import { threadId } from "node:worker_threads";
import {
  defineJob,
  jsonLinesInput,
  keyValueTextInput,
  Mapper,
  min,
  namedOutput,
  Reducer,
  sequenceFileOutput,
  sum,
  t,
} from "howdah";

const counting = (fields) =>
  defineJob({ key: t.text, value: t.long, mapper: (_, line, context) => context.write(line, 1), ...fields });

export const lifecycle = counting({
  mapper: class extends Mapper {
    lines = 0;
    async setup(context) {
      this.saved = context;
      context.write("map setup", 1);
    }
    async map() {
      this.saved.write("line", ++this.lines);
    }
    cleanup(context) {
      context.write("map cleanup", this.lines);
    }
  },
  reducer: class extends Reducer {
    groups = 0;
    setup(context) {
      context.write("reduce setup", 0);
    }
    reduce(key, values, context) {
      this.groups++;
      sum(key, values, context);
    }
    async cleanup(context) {
      await sleep(1);
      context.write("reduce cleanup", this.groups);
    }
  },
});

export const describing = counting({
  conf: { greeting: "from the job", other: "kept" },
  mapper(_offset, _line, context) {
    context.setStatus("working");
    context.write([context.conf.get("greeting"), context.conf.get("other"), context.attemptId].join("|"), 1);
  },
});

export const fileNames = counting({
  mapper: (_offset, line, context) => context.write(`${context.inputFile.split("/").at(-1)}=${line}`, 1),
});

export const reusing = defineJob({
  key: t.array(t.int),
  value: t.bytes,
  mapper(_offset, _line, context) {
    const [key, value] = [[1], Buffer.from([1])];
    context.write(key, value);
    value[0] = 2;
    context.write(key, value);
    key[0] = 9;
  },
  reducer: (key, values, context) => context.write(key, Buffer.concat([...values])),
});

export const numbers = (reducer) =>
  counting({ mapper: (_offset, line, context) => context.write("n", Number(line)), combiner: reducer, reducer });
export const summing = numbers(sum);
export const least = numbers(min);

/** Fails, in the way that `fail.by` names, until attempt `fail.until`. */
export const flaky = counting({
  mapper(_offset, line, context) {
    context.write(line, 1);
    context.counter("seen", "lines").increment();
    context.counter("threads", String(threadId));
    if (Number(context.attemptId.at(-1)) >= context.conf.getInt("fail.until", 9)) return;
    const hoard = [];
    if (context.conf.get("fail.by") === "heap") for (;;) hoard.push(new Array(1e5).fill(hoard));
    if (context.conf.get("fail.by") === "loop") for (;;);
    if (context.conf.get("fail.by") === "promise") return new Promise(() => {});
    globalThis.poisoned = (globalThis.poisoned ?? 0) + 1;
    throw new Error(`poisoned ${globalThis.poisoned} times`);
  },
});

export const slow = counting({
  async mapper(_offset, line, context) {
    for (let i = 0; i < 40; i++) {
      await sleep(40);
      context.progress();
    }
    context.write(line, 1);
  },
});

export const mistakes = {
  secondPass: counting({ reducer: (key, values, context) => context.write(key, [...values, ...values].length) }),
  keptValues: counting({
    reducer(_key, values) {
      globalThis.earlier?.next();
      globalThis.earlier = values[Symbol.iterator]();
    },
  }),
  timer: counting({ mapper: (_offset, line, context) => void setTimeout(() => context.write(line, 1), 20) }),
  unawaited: counting({
    async mapper(offset, line, context) {
      if (offset === 0) sleep(1).then(() => context.write(line, 1));
      else await sleep(50);
    },
  }),
  floatingRejection: counting({ mapper: () => void Promise.reject(new Error("forgotten")) }),
  swallowed: counting({
    mapper(_offset, line, context) {
      try {
        context.write(line, Number.NaN);
      } catch {}
    },
  }),
  asyncCombiner: counting({ combiner: async (key, values, context) => sum(key, values, context) }),
  partition: counting({ partitioner: (_key, _value, count) => count, conf: { "mapreduce.job.reduces": 2 } }),
  comparator: counting({ sortComparator: (a, b) => a < b }),
  counters: counting({
    mapper(_offset, _line, context) {
      for (let i = 0; i <= 120; i++) context.counter("many", String(i));
    },
  }),
  generator: counting({
    *mapper(_offset, line) {
      yield [line, 1];
    },
  }),
  generatorMethod: counting({
    reducer: class extends Reducer {
      async *reduce(key) {
        yield [key, 1];
      }
    },
  }),
  noMethod: counting({ mapper: class extends Mapper {} }),
  returnedPairs: counting({ mapper: (_offset, line) => [[line, 1]] }),
  returnedTotal: counting({ reducer: (_key, values) => [...values].length }),
  returnedByCombiner: counting({ combiner: (_key, values, _context) => [...values].length }),
  indexedValues: counting({ reducer: (key, values, context) => context.write(key, values.length ?? 0) }),
  unawaitedByReducer: counting({
    reducer: (key, _values, context) => void Promise.resolve().then(() => context.write(key, 1)),
  }),
  missingPath: counting({ mapper: (_offset, line, context) => context.writeTo(undefined, line, 1) }),
  aggregate: counting({ mapper: () => Promise.any([Promise.reject(new Error("refused"))]) }),
  recursion: counting({
    mapper: function again() {
      again();
    },
  }),
  noMapper: counting({ mapper: undefined }),
  twoParameters: counting({ mapper: (line, context) => context.write(line, 1) }),
  arrayMethod: counting({ reducer: (key, counts, context) => context.write(key, counts.join()) }),
  otherOutputType: counting({ reducer: (key, _values, context) => context.write(key, "text") }),
  throwingCombiner: counting({
    mapper(_offset, line, context) {
      for (let i = 0; i < 9999; i++) context.write(i ? line : "first", 1);
    },
    combiner() {
      throw new Error("no");
    },
    conf: { "mapreduce.task.io.sort.mb": 1 },
  }),
  fraction: counting({ mapper: (_offset, _line, context) => context.counter("a", "b").increment(0.5) }),
  unlistedOutput: counting({
    mapper: (_offset, line, context) => context.writeTo(namedOutput("x", { key: t.text, value: t.null }), line, null),
  }),
};

export const caseBlind = counting({
  sortComparator: (a, b) => a.toLowerCase().localeCompare(b.toLowerCase(), "en"),
  groupingComparator: (a, b) => a.toLowerCase().charCodeAt(0) - b.toLowerCase().charCodeAt(0),
  reducer: sum,
});

export const destructuring = counting({
  mapper(_offset, line, { writeTo, counter, setStatus, progress }) {
    setStatus(line);
    progress();
    counter("seen", "lines").increment();
    writeTo("own", line, 1);
  },
});

export const widening = defineJob({
  key: t.tuple(t.text, t.int),
  value: t.int,
  outputValue: t.double,
  groupBy: 1,
  mapper: (offset, line, context) => context.write([line, offset], 1),
});

export const stalling = counting({ mapper: (offset) => sleep(offset < 20 ? 0 : 60_000) });

const toOwnPath = (_offset, line, context) => context.writeTo(line, line, 1);
export const byPath = counting({ mapper: toOwnPath });
export const byPathInBinary = counting({ mapper: toOwnPath, output: sequenceFileOutput() });

export const twoInputs = defineJob({
  inputs: {
    pairs: { input: keyValueTextInput(), mapper: (key, value, context) => context.write(key, `pair ${value}`) },
    objects: { input: jsonLinesInput(), mapper: (_offset, { id, n }, context) => context.write(id, `object ${n}`) },
  },
  key: t.text,
  value: t.text,
});

export const picky = defineJob({
  input: jsonLinesInput(),
  key: t.text,
  value: t.long,
  async mapper(_offset, { name, n }, context) {
    context.counter("rows", "seen").increment();
    context.write("all", 1);
    context.writeTo("names/part", name, 1);
    if (n < 0) throw new Error("negative");
    context.write(name, n);
  },
  combiner: sum,
  reducer: sum,
});
