// Hadoop's own JobHistoryParser reads the history of local jobs. This needs Hadoop's jars, and no daemon.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { hadoopJars } from "../../scripts/maven.js";
import { withoutLocal } from "../../src/history/jhist-ids.js";
import { HistoryStore } from "../../src/history/store.js";
import { howdah } from "../support/cli.js";
import { folderWith } from "../support/files.js";

const JOB = `import { defineJob, sum, t } from "howdah";
export default defineJob({ name: 'a "job"', key: t.text, value: t.int, reducer: sum,
  mapper(offset, line, context) {
    if (line === "fail" || (line === "flaky" && context.attemptId.endsWith("_0"))) throw new Error("bad " + line);
    while (line === "spin");
    context.counter("mine", "lines").increment(2);
    context.write(line, 1);
  },
});`;

test("JobHistoryParser reads a job that succeeded on a retry, and one that failed", async () => {
  const folder = folderWith({
    "job.ts": JOB,
    "good/a": "a\nb\n",
    "good/b": "flaky\n",
    "bad/a": "fail\n",
    "bad/b": "spin\n",
  });
  const options = [
    "-fs",
    "file:///",
    "-jt",
    "local",
    "-Dmapreduce.jobhistory.done-dir=history",
    "-Dhowdah.local.workers=2",
  ];
  for (const input of ["good", "bad"]) await howdah(folder, ["run", "job.ts", input, `${input}-out`, ...options]);
  const store = new HistoryStore(`${folder}/history`);
  const jobs = store.list().map(({ jobId }) => store.load(jobId));
  expect(jobs.map(({ state }) => state)).toEqual(["FAILED", "SUCCEEDED"]);

  const program = fileURLToPath(new URL("ReadHistory.java", import.meta.url));
  const files = jobs.map(({ jobId }) => store.folderOf(jobId)!.jhist);
  const { stdout } = await promisify(execFile)("java", ["-cp", `${await hadoopJars()}/*`, program, ...files]);
  const facts = jobs.flatMap((job) => [
    [job.jobId, 'a "job"', job.state, job.startTime, job.finishTime],
    ...(job.state === "SUCCEEDED" ? [[3, 6]] : []),
    ...job.tasks.flatMap(({ taskId, state, attempts }) => [
      // The parser calls every task that did not succeed FAILED, whatever its event says.
      [taskId, state === "KILLED" ? "FAILED" : state],
      ...attempts.map((each) => [each.attemptId, each.state, each.worker, each.finishTime, each.failure?.message]),
    ]),
  ]);
  expect(stdout).toBe(facts.map((line) => withoutLocal(`[${line.join(", ")}]\n`)).join(""));
  expect(stdout).toMatch(/KILLED.*Error: bad flaky/s);
});
