// Cuts a stored job down to what its page draws.
import { type AttemptHistory, counterValue, type StoredJob } from "../history/model.js";
import { CounterGroup } from "../model/counters.js";
import type { AttemptRow, JobView } from "./views.js";

export function jobView({ tasks, ...job }: StoredJob): JobView {
  return { ...job, attempts: tasks.flatMap(({ kind, attempts }) => attempts.map((attempt) => rowOf(attempt, kind))) };
}

function rowOf(attempt: AttemptHistory, kind: AttemptRow["kind"]): AttemptRow {
  const { attemptId, state, worker, startTime, finishTime, failure, hotKeys, pieces, counters } = attempt;
  const row: AttemptRow = { attemptId, kind, state, worker, startTime, finishTime, failure, hotKeys, pieces };
  if (state !== "SUCCEEDED") return row;
  const isMap = kind === "map";
  row.records = counterValue(counters, CounterGroup.task, isMap ? "MAP_INPUT_RECORDS" : "REDUCE_INPUT_RECORDS");
  row.bytes = isMap
    ? counterValue(counters, CounterGroup.fileInput, "BYTES_READ")
    : counterValue(counters, CounterGroup.task, "REDUCE_SHUFFLE_BYTES");
  return row;
}
