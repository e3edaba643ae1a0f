// What keeping history costs a job, and how quickly a large history is read.
import { join } from "node:path";
import type { Dataset } from "../data/dataset.js";
import { HISTORY, jobCount, manyJobs, manyTasks, recordedJobId, taskCount } from "../data/history.js";
import { pairWords, tiny } from "../data/text.js";
import { howdah, howdahCommand } from "../engines/howdah.js";
import type { Contender, Suite } from "../row.js";

const WITHOUT = "howdah, no history";

export const history: Suite = {
  name: "history",
  title: "Job history",
  rows: [
    {
      name: "history-cost",
      title: "Word count, 256 MB, with and without history",
      contenders: withAndWithout(pairWords),
      floors: { [WITHOUT]: 0.98 },
    },
    {
      name: "history-tiny",
      title: "A 10 KB job, with and without history",
      contenders: withAndWithout(tiny),
      floors: {},
    },
    {
      name: "job-list",
      title: "`howdah job list` with 10,000 jobs (wanted: under 1 s)",
      contenders: [jobCommand(manyJobs, ["list"], "grep -c SUCCEEDED")],
      floors: {},
      expected: (scale) => `${jobCount(scale)}\n`,
    },
    {
      name: "job-status",
      title: "`howdah job status` of a job of 20,000 tasks, which reads every event",
      contenders: [jobCommand(manyTasks, ["status", recordedJobId(1)], "grep -o -m 1 '[0-9]* of'")],
      floors: {},
      expected: (scale) => `${taskCount(scale)} of\n`,
    },
  ],
};

function withAndWithout(text: Dataset): Contender[] {
  const without = howdah("word-count.ts", [text], "-Dhowdah.history.enabled=false");
  return [howdah("word-count.ts", [text]), { ...without, label: WITHOUT }];
}

/** The answer goes to stdout, and `filter` takes from it what can be checked. */
function jobCommand(folder: Dataset, args: string[], filter: string): Contender {
  const plain = howdahCommand([folder], ({ inputs }) => [
    "job",
    ...args,
    `-Dmapreduce.jobhistory.done-dir=${join(inputs[0]!, HISTORY)}`,
  ]);
  const script = `"$@" | ${filter} > "$0"`;
  return { ...plain, command: async (paths) => ["sh", "-c", script, paths.output, ...(await plain.command(paths))] };
}
