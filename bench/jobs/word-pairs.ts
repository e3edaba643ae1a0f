// Counts each pair of neighbouring words. Most pairs come only once, so the combiner saves little.
import { defineJob, sum, t } from "howdah";

export default defineJob({
  name: "word pairs",
  key: t.text,
  value: t.long,
  mapper(offset, line, context) {
    const words = line.split(/[ \t]+/);
    for (let i = 1; i < words.length; i++) context.write(`${words[i - 1]} ${words[i]}`, 1);
  },
  combiner: sum,
  reducer: sum,
});
