// Sorts lines with several reducers, whose parts in sequence are one sorted file.
import { defineJob, t } from "howdah";

export default defineJob({
  name: "total-order sort",
  key: t.text,
  value: t.null,
  totalOrder: true,
  mapper(offset, line, context) {
    context.write(line, null);
  },
});
