// Jobs for the tests of faults on a cluster.
import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { defineJob, generatedInput, Reducer, sum, t } from "howdah";

async function waitAt(gate, context) {
  const gates = context.conf.get("test.gates");
  console.log(`waiting at ${gate}`);
  writeFileSync(
    `${gates}/${context.attemptId}`,
    JSON.stringify({ pid: process.pid, node: /nm\d/.exec(process.cwd())[0] }),
  );
  for (; !existsSync(`${gates}/${gate}`); context.progress()) await setTimeout(100);
}

const counting = { key: t.text, value: t.long, reducer: sum };

export const gated = defineJob({
  ...counting,
  async mapper(_offset, line, context) {
    context.counter("test", "lines").increment();
    context.write(line, 1);
    if (line === "wait") await waitAt("m", context);
  },
  reducer: class extends Reducer {
    async reduce(line, ones, context) {
      context.write(line, [...ones].length);
      if (line === "wait") await waitAt("r", context);
    }
  },
});

export const faulty = defineJob({
  ...counting,
  mapper(_offset, line, context) {
    console.log(`saw ${line}`);
    if (line === "throw") throw new RangeError("no such station");
    while (line === "hang");
    context.write(line, 1);
  },
});

export const withoutInput = defineJob({
  key: t.long,
  value: t.null,
  input: generatedInput({ records: 0 }),
  outputKey: t.text,
  reducer: class extends Reducer {
    reduce() {}
    cleanup(context) {
      context.write(`framework: ${existsSync("mr")}, node sent: ${existsSync("howdah/node")}`, null);
      context.counter("test", "cleanups").increment();
    }
  },
});
