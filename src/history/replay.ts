// Builds a job's history from Hadoop's events, one at a time. An event that makes no sense throws.
import type { Failure } from "../task/failure.js";
import type { Fields } from "./fields.js";
import { withLocal } from "./jhist-ids.js";
import {
  type AttemptHistory,
  type JobHistory,
  type PhaseSummary,
  type RecordedCounters,
  successfulAttempt,
  type TaskHistory,
  type TaskState,
} from "./model.js";
import { readCounters, sumCounters } from "./recorded-counters.js";

const KINDS = new Map<string, TaskHistory["kind"]>([
  ["MAP", "map"],
  ["REDUCE", "reduce"],
]);

export class Replay {
  private job: JobHistory | undefined;
  private totals: RecordedCounters | undefined;
  /** By their IDs in the file. */
  private readonly tasks = new Map<string, TaskHistory>();
  private readonly attempts = new Map<string, AttemptHistory>();

  apply(type: string, event: Fields): void {
    if (type === "JOB_SUBMITTED") this.job ??= submitted(event);
    else if (type.startsWith("JOB_")) this.applyToJob(type, event);
    else if (/^TASK_(STARTED|FINISHED|FAILED)$/.test(type)) this.applyToTask(type, event);
    else if (/^(MAP|REDUCE)_ATTEMPT_/.test(type)) this.applyToAttempt(type, event);
  }

  /** Undefined if no event has named the job. */
  finish(): JobHistory | undefined {
    const { job } = this;
    if (!job) return undefined;
    const tasks = [...this.tasks.values()].sort(inTaskOrder);
    const phase = (kind: TaskHistory["kind"]): PhaseSummary => {
      const completed = tasks.filter((task) => task.kind === kind && task.state === "SUCCEEDED").length;
      const total = Math.max(job[kind].tasks, completed);
      return { tasks: total, completed, progress: total === 0 ? 1 : completed / total };
    };
    const counters = this.totals ?? sumCounters(tasks.map((task) => successfulAttempt(task)?.counters ?? {}));
    const failure = job.state === "FAILED" ? (causeOfFailure(tasks) ?? job.failure) : undefined;
    return { ...job, tasks, map: phase("map"), reduce: phase("reduce"), counters, failure };
  }

  private applyToJob(type: string, event: Fields): void {
    const job = this.submittedJob();
    if (type === "JOB_QUEUE_CHANGED") {
      job.queue = event.text("jobQueueName");
    } else if (type === "JOB_INITED") {
      job.map.tasks = event.number("totalMaps");
      job.reduce.tasks = event.number("totalReduces");
    } else if (type === "JOB_FINISHED") {
      this.totals = readCounters(event.record("totalCounters"));
      end(job, "SUCCEEDED", event);
    } else if (/^JOB_(FAILED|KILLED|ERROR)$/.test(type)) {
      if (event.has("diagnostics")) job.failure = reported(event.unwrapped("diagnostics").text("diagnostics"));
      end(job, type === "JOB_KILLED" ? "KILLED" : "FAILED", event);
    }
  }

  private applyToTask(type: string, event: Fields): void {
    const kind = KINDS.get(event.text("taskType"));
    if (!kind) return;
    const id = event.text("taskid");
    // A task that is killed before it starts has an end but no start.
    const task: TaskHistory = this.tasks.get(id) ?? {
      taskId: this.trueId(id),
      kind,
      state: "RUNNING",
      startTime: event.time(type === "TASK_STARTED" ? "startTime" : "finishTime"),
      attempts: [],
    };
    this.tasks.set(id, task);
    if (type === "TASK_FINISHED") end(task, "SUCCEEDED", event);
    else if (type === "TASK_FAILED") end(task, event.text("status") === "KILLED" ? "KILLED" : "FAILED", event);
  }

  private applyToAttempt(type: string, event: Fields): void {
    const isStart = type.endsWith("_STARTED");
    const attempt = this.attempts.get(event.text("attemptId")) ?? this.newAttempt(event, isStart);
    if (isStart) return;
    if (event.has("counters")) attempt.counters = readCounters(event.unwrapped("counters").record("counters"));
    if (type.endsWith("_FAILED")) attempt.failure = { ...reported(event.text("error")), attemptId: attempt.attemptId };
    end(attempt, type.endsWith("_FINISHED") ? "SUCCEEDED" : type.endsWith("_FAILED") ? "FAILED" : "KILLED", event);
  }

  private newAttempt(event: Fields, isStart: boolean): AttemptHistory {
    const task = this.tasks.get(event.text("taskid"));
    if (!task) throw new TypeError("an attempt comes before its task");
    const id = event.text("attemptId");
    const attempt: AttemptHistory = {
      attemptId: this.trueId(id),
      state: "RUNNING",
      worker: event.text(isStart ? "trackerName" : "hostname"),
      startTime: event.time(isStart ? "startTime" : "finishTime"),
      counters: {},
    };
    this.attempts.set(id, attempt);
    task.attempts.push(attempt);
    return attempt;
  }

  private trueId(id: string): string {
    return this.submittedJob().runner === "local" ? withLocal(id) : id;
  }

  private submittedJob(): JobHistory {
    if (!this.job) throw new TypeError("an event comes before the job's submission");
    return this.job;
  }
}

function submitted(event: Fields): JobHistory {
  const id = event.text("jobid");
  const isLocal = event.has("workflowId") && event.unwrapped("workflowId").text("workflowId") === withLocal(id);
  return {
    jobId: isLocal ? withLocal(id) : id,
    name: event.text("jobName"),
    user: event.text("userName"),
    runner: isLocal ? "local" : "yarn",
    queue: event.has("jobQueueName") ? event.text("jobQueueName") : "default",
    state: "RUNNING",
    startTime: event.time("submitTime"),
    map: { tasks: 0, completed: 0, progress: 0 },
    reduce: { tasks: 0, completed: 0, progress: 0 },
    counters: {},
    tasks: [],
  };
}

function end(subject: JobHistory | TaskHistory | AttemptHistory, state: TaskState, event: Fields): void {
  subject.finishTime = event.time("finishTime");
  subject.state = state;
}

function reported(message: string): Failure {
  return { code: "REPORTED", message: message.trim() || "No reason was recorded.", frames: [] };
}

/** A task's own error says more than the job's, which only counts failed tasks. */
export function causeOfFailure(tasks: readonly TaskHistory[]): Failure | undefined {
  return tasks.find(({ state }) => state === "FAILED")?.attempts.findLast(({ failure }) => failure)?.failure;
}

/** Task numbers are padded to six digits, and a longer one is a larger one. */
function inTaskOrder(a: TaskHistory, b: TaskHistory): number {
  if (a.kind !== b.kind) return a.kind === "map" ? -1 : 1;
  return a.taskId.length - b.taskId.length || (a.taskId < b.taskId ? -1 : 1);
}
