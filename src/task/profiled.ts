// Which attempts are profiled. profiler.ts, which is loaded only for those, does it.
import type { Configuration } from "../conf/configuration.js";
import { historyProperties } from "../conf/properties/history.js";
import { parseAttemptId } from "../model/ids.js";

/** In a profile, what the URLs of howdah's own functions and its libraries' start with, on any machine. */
export const OWN_CODE = "howdah:";

export function isProfiled(conf: Configuration, attemptId: string): boolean {
  if (!conf.read(historyProperties.profile)) return false;
  const { taskType, taskNumber } = parseAttemptId(attemptId);
  const { profiledMaps, profiledReduces } = historyProperties;
  return conf.read(taskType === "MAP" ? profiledMaps : profiledReduces).isIncluded(taskNumber);
}
