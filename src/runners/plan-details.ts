// What a job's history takes from its plan, under either runner.
import type { Details } from "../history/model.js";
import { formatTaskId, parseJobId } from "../model/ids.js";
import { inputBytes, type JobPlan } from "./plan.js";

export function detailsOfPlan({ jobId, definition, maps }: JobPlan): Details[] {
  const job = parseJobId(jobId);
  const inputs = maps.map((map, taskNumber) => {
    const [first] = map.splits;
    const isWholeFile = map.splits.length === 1 && first?.length === first?.fileLength;
    const input = { path: first?.path ?? "", bytes: inputBytes(map), isWholeFile };
    return { id: formatTaskId({ ...job, taskType: "MAP", taskNumber }), input };
  });
  const groupsKeys = definition.groupBy !== undefined || definition.groupingComparator !== undefined;
  return [{ id: jobId, combiner: definition.combiner ? "present" : groupsKeys ? "unfit" : "none" }, ...inputs];
}
