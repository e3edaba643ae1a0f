// What `--dry-run` prints.
import { formatBytes, plural } from "../base/display.js";
import { clientProperties } from "../conf/properties/client.js";
import { jobProperties } from "../conf/properties/job.js";
import type { Job } from "../job/job.js";
import type { DryRun } from "../job/submitter.js";
import { workerCount } from "../runners/local/worker-count.js";
import { inputBytes } from "../runners/plan.js";

export function describeDryRun({ name, maps, reduces, outputPath }: DryRun, job: Job): string {
  const conf = job.getConfiguration();
  const { key, value, combiner } = job.definition;
  const splits = maps.flatMap((map) => map.splits);
  const bytes = maps.reduce((total, map) => total + inputBytes(map), 0);
  const local = conf.read(clientProperties.framework) === "local";
  const plan = {
    Job: name,
    Runner: local ? `this machine, ${plural(workerCount(conf), "worker")}` : "YARN",
    Input: `${plural(new Set(splits.map(({ path }) => path)).size, "file")}, ${formatBytes(bytes)}, ${plural(splits.length, "split")}`,
    Maps: `${maps.length}, writing ${key.name} and ${value.name}`,
    Shuffle:
      reduces === 0
        ? "none"
        : `${conf.read(jobProperties.sortMegabytes)} MB a task, ${combiner ? "with" : "no"} combiner`,
    Reduces: reduces,
    Output: outputPath,
  };
  const rows = maps.flatMap((map, number) =>
    map.splits.map(({ path, start, length }) => `  map ${number}  ${path}:${start}+${length}\n`),
  );
  return `Splits:\n${rows.join("")}\n${Object.entries(plan)
    .map(([label, text]) => `${`${label}:`.padEnd(9)}${text}\n`)
    .join("")}`;
}
