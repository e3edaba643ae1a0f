// Adds to a job's history what its .jhist has no place for, and settles what an unfinished file leaves open.
import type { Details, JobHistory } from "./model.js";
import { causeOfFailure } from "./replay.js";

export function detailsLine(details: Details): string {
  return `${JSON.stringify(details)}\n`;
}

/** As far as the text can be read. */
export function parseDetails(text: string): Details[] {
  const details: Details[] = [];
  try {
    for (const line of text.split("\n")) details.push({ ...JSON.parse(line) });
  } catch {
    // The last line is empty, or is still being written.
  }
  return details;
}

export function addDetails(job: JobHistory, details: readonly Details[]): void {
  const subjects = new Map<string, object>([[job.jobId, job]]);
  for (const task of job.tasks) {
    subjects.set(task.taskId, task);
    for (const attempt of task.attempts) subjects.set(attempt.attemptId, attempt);
  }
  for (const { id, ...fields } of details) Object.assign(subjects.get(id) ?? {}, fields);
  if (job.state === "FAILED" && job.failure?.code === "REPORTED")
    job.failure = causeOfFailure(job.tasks) ?? job.failure;
}

/** Once a job is over, a task or attempt whose end was never recorded is not running either. */
export function settleUnfinished(job: JobHistory): void {
  for (const subject of job.tasks.flatMap((task) => [task, ...task.attempts])) {
    if (subject.state === "RUNNING") subject.state = "LOST";
  }
}
