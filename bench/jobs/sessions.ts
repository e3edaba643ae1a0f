// Counts each user's sessions: a pause of over 30 minutes starts a new one. A secondary sort puts the clicks in order.
import { defineJob, t } from "howdah";

const PAUSE_MS = 30 * 60 * 1000;

export default defineJob({
  name: "sessions",
  key: t.tuple(t.text, t.long),
  value: t.long,
  outputKey: t.text,
  groupBy: 1,
  mapper(offset, line, context) {
    const fields = line.split("\t");
    const time = Number(fields[1]);
    context.write([fields[0]!, time], time);
  },
  reducer([user], times, context) {
    let sessions = 0;
    let previous = -Infinity;
    for (const time of times) {
      if (time - previous > PAUSE_MS) sessions++;
      previous = time;
    }
    context.write(user, sessions);
  },
});
