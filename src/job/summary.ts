// The few lines that are printed when a job ends.
import { resolve } from "node:path";
import { formatBytes, formatCount, formatDuration, plural } from "../base/display.js";
import { errorMessage } from "../base/errors.js";
import { printMessage, warn } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { historyProperties } from "../conf/properties/history.js";
import { outputProperties } from "../conf/properties/output.js";
import { streamingProperties } from "../conf/properties/streaming.js";
import { CounterGroup, type Counters, isBuiltInGroup, type TaskCounter } from "../model/counters.js";
import type { JobStatus } from "../runners/job-status.js";
import { BAD_RECORDS } from "../task/bad-records.js";
import { formatFailure } from "../task/failure.js";
import { oneLine } from "./progress-display.js";

export async function printSummary(status: JobStatus, conf: Configuration): Promise<void> {
  const { state, failure, startTime, finishTime = Date.now() } = status;
  const took = formatDuration(finishTime - startTime);
  if (state === "KILLED") printMessage(`The job was killed after ${took}.\n`);
  else if (state === "SUCCEEDED") printMessage(`Done in ${took}\n${facts(status, conf)}`);
  else printMessage(`error: ${failure ? formatFailure(failure) : "The job failed."}\n`);

  const mayHaveAdvice = state === "SUCCEEDED" && finishTime - startTime >= conf.read(historyProperties.adviceAfter);
  if (!mayHaveAdvice && !conf.read(historyProperties.profile)) return;
  await printTuning(status.jobId, conf).catch((error) =>
    warn(`The job's history cannot be read: ${errorMessage(error)}`),
  );
}

/** Loaded on use, so that a short job does not pay for it. */
async function printTuning(jobId: string, conf: Configuration): Promise<void> {
  const [{ HistoryStore }, { tuningSummary }] = await Promise.all([
    import("../history/store.js"),
    import("./tuning-summary.js"),
  ]);
  const store = HistoryStore.of(conf);
  const copies = resolve(conf.read(historyProperties.profileFolder));
  if (store.summary(jobId)) printMessage(tuningSummary(store, store.load(jobId), copies));
}

function facts({ counters, reduce }: JobStatus, conf: Configuration): string {
  const records = (name: TaskCounter): string => plural(counters.get(CounterGroup.task, name), "record");
  const groups = plural(counters.get(CounterGroup.task, "REDUCE_INPUT_GROUPS"), "group");
  const read = formatBytes(counters.get(CounterGroup.fileInput, "BYTES_READ"));
  const written = formatBytes(counters.get(CounterGroup.fileOutput, "BYTES_WRITTEN"));
  const folder = conf.read(outputProperties.folder)!.replace(/^file:/, "");
  const rejected = counters.get(CounterGroup.howdah, BAD_RECORDS);
  const failed =
    counters.get(CounterGroup.job, "NUM_FAILED_MAPS") + counters.get(CounterGroup.job, "NUM_FAILED_REDUCES");
  const rows = [
    ["read", `${records("MAP_INPUT_RECORDS")}, ${read}`],
    ["mapped", reduce.tasks > 0 && `${records("MAP_OUTPUT_RECORDS")} in ${groups}`],
    [
      "wrote",
      `${records(reduce.tasks > 0 ? "REDUCE_OUTPUT_RECORDS" : "MAP_OUTPUT_RECORDS")}, ${written}, to ${folder}`,
    ],
    ["note", whyEmpty(counters, conf)],
    ["set aside", rejected > 0 && `${plural(rejected, "bad record")}, in ${folder}/_rejected`],
    ["retried", failed > 0 && plural(failed, "failed attempt")],
    ...[...counters]
      .filter(({ group }) => !isBuiltInGroup(group))
      .map(({ group, name, value }) => ["counter", `${group} / ${name}: ${formatCount(value)}`] as const),
  ] as const;
  return rows.map(([label, text]) => (text ? `  ${label.padEnd(10)}${oneLine(text)}\n` : "")).join("");
}

/** Code that returns its result, rather than writing it, succeeds with no output. */
function whyEmpty(counters: Counters, conf: Configuration): string | undefined {
  const has = (name: TaskCounter): boolean => counters.get(CounterGroup.task, name) > 0;
  const step = has("REDUCE_INPUT_RECORDS") ? "reducer" : "mapper";
  const wrote =
    has(step === "reducer" ? "REDUCE_OUTPUT_RECORDS" : "MAP_OUTPUT_RECORDS") ||
    counters.get(CounterGroup.fileOutput, "BYTES_WRITTEN") > 0;
  if (wrote || !has("MAP_INPUT_RECORDS") || conf.read(streamingProperties.mapper)) return undefined;
  return `the ${step} wrote nothing. Only context.write makes output, and what is returned is ignored`;
}
