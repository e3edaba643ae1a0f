// Gives an attempt's counters to the JVM, less what the JVM has counted by itself, so that they count records.
import { preview } from "../../../base/display.js";
import { HowdahError } from "../../../base/errors.js";
import { NODE_CPU_MILLIS, NODE_MILLIS } from "../../../history/model.js";
import { CounterGroup, type Counters } from "../../../model/counters.js";
import type { TaskKind } from "../containers.js";
import type { Traffic } from "./pieces.js";
import { type Pipes, TO_JVM } from "./pipes.js";

const MAX_GROUP_LENGTH = 128;
const MAX_NAME_LENGTH = 64;
/** A BytesWritable has a length of four bytes, and a piece is two of them. */
const FRAMING_BYTES = 8;

/** Hadoop would cut the names short, and so might add two counters together. */
export function checkCounterNames(counters: Counters): void {
  for (const { group, name } of counters) {
    if (group.length <= MAX_GROUP_LENGTH && name.length <= MAX_NAME_LENGTH) continue;
    throw new HowdahError(
      "TOO_MANY_COUNTERS",
      `On YARN a counter's name has at most ${MAX_NAME_LENGTH} characters, and its group's ${MAX_GROUP_LENGTH}. ` +
        `Shorten ${preview(group)} / ${preview(name)}.`,
    );
  }
}

/** Send no progress after this. */
export async function reportCounters(
  pipes: Pipes,
  kind: TaskKind,
  counters: Counters,
  { pieces, bytes }: Traffic,
): Promise<void> {
  if (kind === "map") {
    counters.task("MAP_INPUT_RECORDS").increment(-pipes.progressMessages);
    counters.task("MAP_OUTPUT_RECORDS").increment(-pieces);
    if (pieces > 0) counters.task("MAP_OUTPUT_BYTES").increment(-bytes - pieces * FRAMING_BYTES);
    // The JVM's own figure is the size of what is shuffled.
    const materialized = counters.find(CounterGroup.task, "MAP_OUTPUT_MATERIALIZED_BYTES");
    materialized?.increment(-materialized.value);
  } else {
    counters.task("REDUCE_INPUT_GROUPS").increment(-pieces);
    counters.task("REDUCE_INPUT_RECORDS").increment(-pieces);
  }
  const { user, system } = process.cpuUsage();
  counters.counter(CounterGroup.howdah, NODE_CPU_MILLIS).increment(Math.round((user + system) / 1000));
  counters.counter(CounterGroup.howdah, NODE_MILLIS).increment(Math.round(performance.now()));
  for (const [id, { group, name, value }] of [...counters].entries()) {
    await pipes.send(TO_JVM.counter, id, group, name);
    await pipes.send(TO_JVM.increment, id, value);
  }
}
