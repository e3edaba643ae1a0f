// The jobs whose history the pages are tested on.
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { type Context, defineJob, sum, t } from "howdah";

const types = { key: t.text, value: t.long };

function slowChecksum(milliseconds: number): number {
  let checksum = 0;
  for (const end = Date.now() + milliseconds; Date.now() < end; ) {
    for (let i = 0; i < 100_000; i++) checksum = (checksum * 31 + i) % 1_000_003;
  }
  return checksum;
}

/** Each line is a key. Keys that start with "user" are spread over the reducers, and the rest go to reducer 0. */
export const visits = defineJob({
  ...types,
  name: "visits per user",
  mapper(offset, line, context) {
    if (offset === 0) slowChecksum(context.conf.getInt("spin", 0));
    if (offset === 0) console.log(`first line: ${line}`);
    context.counter(context.conf.get("group") ?? "Visits", line.startsWith("user") ? "known" : line).increment();
    context.write(line, 1);
  },
  partitioner: (key, _value, count) => (key.startsWith("user") ? Number(key.slice(4)) % count : 0),
  reducer(key, values, context) {
    context.write(key, [...values].length);
  },
});

function parsePrice(line: string): number {
  if (!/^\d+$/.test(line)) throw new RangeError(`no price in ${line}`);
  return Number(line);
}

export const prices = defineJob({
  ...types,
  name: "total price",
  mapper(_offset, line, context) {
    console.log(`reading ${line}`);
    context.write("total", parsePrice(line));
  },
  reducer: sum,
});

/** Each line is the path of a file, which the mapper waits for. */
export const gated = defineJob({
  ...types,
  name: "gated",
  async mapper(_offset: number, gate: string, context: Context<string, number>) {
    console.log("waiting");
    context.setStatus("at the gate");
    while (!existsSync(gate)) await setTimeout(20);
    console.log("through");
    context.write("gates", 1);
  },
  reducer: sum,
});
