// Joins, chains and reading output, as type-checks.ts has the rest: each @ts-expect-error line must fail to compile.
import {
  Configuration,
  defineJob,
  defineJoin,
  JobControl,
  keyValueTextInput,
  namedOutput,
  readOutput,
  sequenceFileInput,
  t,
} from "howdah";

const counts = { key: t.text, value: t.long };
const sides = {
  key: t.text,
  left: { input: sequenceFileInput(counts), value: t.long },
  right: { input: keyValueTextInput(), value: t.text },
  outputValue: t.long,
};

const inner = defineJoin({ ...sides, joiner: (key, count, name, context) => context.write(key, count + name.length) });
defineJoin({ ...sides, type: "left", joiner: (key, count, name, context) => context.write(name ?? key, count) });
// @ts-expect-error: in a left join, the right record may be missing
defineJoin({ ...sides, type: "left", joiner: (_key, count, name, context) => context.write(name, count) });
// @ts-expect-error: in a right join, the left record may be missing
defineJoin({ ...sides, type: "right", joiner: (_key, count, name, context) => context.write(name, count) });
// @ts-expect-error: in a full join, so may the left
defineJoin({ ...sides, type: "full", joiner: (key, count, _name, context) => context.write(key, count) });
// @ts-expect-error: and the right
defineJoin({ ...sides, type: "full", joiner: (_key, _count, name, context) => context.write(name, 1) });
// @ts-expect-error: offsets are not text, so a mapper is needed
defineJoin({ ...sides, right: { value: t.text }, joiner() {} });
defineJoin({
  ...sides,
  // @ts-expect-error: the right side's value is text
  right: { value: t.text, mapper: (offset, line, context) => context.write(line, offset) },
  joiner() {},
});

const readsCounts = defineJob({ ...counts, input: sequenceFileInput(counts) });
const writesLines = defineJob({ key: t.long, value: t.text });
const lengths = namedOutput("lengths", { key: t.int, value: t.null });

JobControl.run(new Configuration(), async (control) => {
  const counted = control.addJob(inner);
  const lines = control.addJob(writesLines);
  control.addJob(readsCounts).addInput(counted);
  // @ts-expect-error: it writes numbers and text, not text and numbers
  control.addJob(readsCounts).addInput(lines);
  control.addJob(inner).addInput(counted, "left");
  // @ts-expect-error: the right side reads text values
  control.addJob(inner).addInput(counted, "right");
  // @ts-expect-error: there is no such input
  control.addJob(inner).addInput(counted, "middle");

  for await (const record of readOutput(counted)) record satisfies [string, number];
  for await (const record of readOutput(counted, lengths)) record satisfies [number, null];
  // @ts-expect-error: the keys are text
  for await (const record of readOutput(counted)) record satisfies [number, number];
});
