// What a job's history takes from its plan, under either runner.
import type { Details } from "../history/model.js";
import { formatTaskId, parseJobId } from "../model/ids.js";
import { inputBytes, type JobPlan } from "./plan.js";

export function detailsOfPlan({ jobId, definition, maps }: JobPlan): Details[] {
  const job = parseJobId(jobId);
  const inputs = maps.map((map, taskNumber) => ({
    id: formatTaskId({ ...job, taskType: "MAP", taskNumber }),
    input: { path: map.splits[0]?.path ?? "", splits: map.splits.length, bytes: inputBytes(map) },
  }));
  return [{ id: jobId, hasCombiner: definition.combiner !== undefined }, ...inputs];
}
