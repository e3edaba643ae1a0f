// What the tabs of a job's page have in common.
import type { JobView } from "../../views.js";
import { linkTo, type Route } from "../route.js";

export interface TabProps {
  job: JobView;
  route: Route;
}

export function linkToAttempt({ jobId }: JobView, attemptId: string): string {
  return linkTo(["jobs", jobId, "attempts", attemptId]);
}
