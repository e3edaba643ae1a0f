// The programs that test/vectors/jobs describes.
import { defineJob, keyValueTextInput, namedOutput, sum, t } from "howdah";

function words(_offset, line, context) {
  for (const word of line.split(/[ \t\n\r\f]+/)) if (word) context.write(word, 1);
}

const frequent = namedOutput("frequent", { key: t.text, value: t.int });

export const programs = {
  wordcount: defineJob({ key: t.text, value: t.int, mapper: words, reducer: sum }),
  "wordcount-combiner": defineJob({ key: t.text, value: t.int, mapper: words, combiner: sum, reducer: sum }),
  identity: defineJob({ key: t.long, value: t.text }),
  "non-empty-lines": defineJob({
    key: t.long,
    value: t.text,
    mapper(offset, line, context) {
      context.counter("lines", line ? "kept" : "empty").increment();
      if (line) context.write(offset, line);
    },
  }),
  sum: defineJob({
    input: keyValueTextInput(),
    key: t.text,
    value: t.int,
    mapper: (key, text, context) => context.write(key, Number(text)),
    reducer: sum,
  }),
  "secondary-sort": defineJob({
    key: t.tuple(t.text, t.desc(t.int)),
    value: t.int,
    outputKey: t.text,
    outputValue: t.text,
    groupBy: 1,
    mapper(_offset, line, context) {
      const [station, reading] = line.split(",");
      context.write([station, Number(reading)], Number(reading));
    },
    reducer([station, highest], values, context) {
      const readings = [...values];
      context.write(`${station},${highest}`, `${readings.join(" ")}|${station},${readings.at(-1)}`);
    },
  }),
  "multiple-outputs": defineJob({
    key: t.text,
    value: t.int,
    outputs: [frequent],
    conf: { "mapreduce.multipleoutputs.counters": true },
    mapper: words,
    reducer(word, counts, context) {
      const total = [...counts].length;
      if (total >= 3) context.writeTo(frequent, word, total);
      context.writeTo(word < "\x80" ? "ascii/part" : "other/part", word, total);
    },
  }),
  "total-order": defineJob({ input: keyValueTextInput(), key: t.text, value: t.text, totalOrder: true }),
};
