// Cuts clicks (user<TAB>milliseconds) into sessions at pauses over 30 minutes: a secondary sort.
import { defineJob, t } from "howdah";

const PAUSE_MS = 30 * 60 * 1000;

export default defineJob({
  name: "sessions",
  // One call of the reducer for each user, with the values in the order of the key's second field.
  key: t.tuple(t.text, t.long),
  groupBy: 1,
  value: t.long,
  outputKey: t.text,
  outputValue: t.struct({ start: t.long, end: t.long, clicks: t.long }),
  mapper(_offset, line, context) {
    if (!line) return;
    const [user = "", text] = line.split("\t");
    const time = Number(text || Number.NaN);
    context.write([user, time], time);
  },
  reducer([user, first], times, context) {
    let session = { start: first, end: first, clicks: 0 };
    for (const time of times) {
      if (time - session.end > PAUSE_MS) {
        context.write(user, session);
        session = { start: time, end: time, clicks: 0 };
      }
      session.end = time;
      session.clicks++;
    }
    context.write(user, session);
  },
});
