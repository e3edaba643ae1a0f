// Lists each user's texts by falling rank, all in the last reducer.
import { defineJob, Reducer, t } from "howdah";

export default defineJob({
  key: t.tuple(t.text, t.desc(t.int)),
  value: t.text,
  outputKey: t.text,
  groupBy: 1,
  partitioner: (_key, _value, count) => count - 1,
  mapper(_offset, line, context) {
    const [user, rank, text] = line.split(" ");
    context.write([user, Number(rank)], text);
  },
  reducer: class extends Reducer {
    reduce([user], texts, context) {
      for (const text of texts) context.write(user, text);
    }
    cleanup(context) {
      context.counter("reducers", "finished").increment();
      context.counter("reducers", "went down").increment(-1);
    }
  },
});
