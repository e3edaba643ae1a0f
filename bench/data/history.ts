// History folders, written by howdah's own recorder as if it had run the jobs.
import { join } from "node:path";
import { Configuration } from "../../src/conf/configuration.js";
import type { JobSummary } from "../../src/history/model.js";
import { JobRecorder } from "../../src/history/recorder.js";
import { CounterGroup } from "../../src/model/counters.js";
import { formatAttemptId, formatJobId } from "../../src/model/ids.js";
import type { Dataset } from "./dataset.js";

/** Within the data set's folder. The underscore keeps the harness from reading it as a data file. */
export const HISTORY = "_history";
const MINUTE = 60_000;

const MAP_COUNTERS = {
  [CounterGroup.task]: {
    MAP_INPUT_RECORDS: 412_345,
    MAP_OUTPUT_RECORDS: 4_567_890,
    MAP_OUTPUT_BYTES: 67_890_123,
    MAP_OUTPUT_MATERIALIZED_BYTES: 5_678_901,
    COMBINE_INPUT_RECORDS: 4_567_890,
    COMBINE_OUTPUT_RECORDS: 345_678,
    SPILLED_RECORDS: 345_678,
  },
  [CounterGroup.fileInput]: { BYTES_READ: 33_554_432 },
};

export const jobCount = (scale: number): number => Math.ceil(10_000 * scale);
export const taskCount = (scale: number): number => Math.ceil(20_000 * scale);
export const recordedJobId = (jobNumber: number): string => formatJobId({ identifier: "local1", jobNumber });

/** A job a minute, for a week. */
export const manyJobs: Dataset = {
  name: "history-jobs",
  generate(folder, scale) {
    for (let i = 1; i <= jobCount(scale); i++) recordJob(folder, i, 2);
  },
};

export const manyTasks: Dataset = {
  name: "history-tasks",
  generate: (folder, scale) => recordJob(folder, 1, taskCount(scale)),
};

function recordJob(folder: string, jobNumber: number, tasks: number): void {
  const conf = new Configuration(false);
  conf.set("mapreduce.jobhistory.done-dir", join(folder, HISTORY));
  conf.set("mapreduce.jobhistory.max-age-ms", "36500d");
  const job: JobSummary = {
    jobId: recordedJobId(jobNumber),
    name: "word count",
    user: "bench",
    runner: "local",
    state: "RUNNING",
    startTime: Date.now() - (jobNumber - 1) * MINUTE,
    map: { tasks, completed: tasks, progress: 1 },
    reduce: { tasks: 0, completed: 0, progress: 1 },
  };
  const recorder = new JobRecorder(conf, { summary: () => job, kill() {} }, []);
  for (let taskNumber = 0; taskNumber < tasks; taskNumber++) {
    const id = { identifier: "local1", jobNumber, taskType: "MAP", taskNumber, attemptNumber: 0 } as const;
    recorder.workStarted(id, taskNumber % 8)();
    recorder.attemptSucceeded(formatAttemptId(id), { counters: MAP_COUNTERS, files: [], runs: [], hotKeys: [] });
  }
  Object.assign(job, { state: "SUCCEEDED", finishTime: job.startTime + MINUTE });
  recorder.jobEnded(MAP_COUNTERS, undefined);
}
