// The figures of a finished job that advice is drawn from.
import type { Configuration } from "../../conf/configuration.js";
import { historyProperties } from "../../conf/properties/history.js";
import { streamingProperties } from "../../conf/properties/streaming.js";
import { CounterGroup, type TaskCounter } from "../../model/counters.js";
import {
  type AttemptHistory,
  counterValue,
  type JobHistory,
  NODE_CPU_MILLIS,
  NODE_MILLIS,
  type Span,
  successfulAttempt,
  type TaskHistory,
} from "../model.js";

/** A task, by the attempt that counted. */
export interface DoneTask extends Pick<TaskHistory, "taskId" | "input"> {
  readonly attempt: AttemptHistory;
  /** On a cluster, without the wait for a JVM to start and for the maps' output. */
  readonly time: number;
  count(name: TaskCounter): number;
}

export class PhaseFacts {
  readonly tasks: DoneTask[];
  /** From the first start to the last end, less the share that the tasks' `time` leaves out. */
  readonly time: number;
  /** Nobody wants to tune what is quick already. */
  readonly matters: boolean;
  /** Like `matters`, but counting the time that tasks take to start. */
  readonly isSlow: boolean;

  constructor(job: JobHistory, kind: TaskHistory["kind"], minTime: number) {
    this.tasks = job.tasks.flatMap((task) => {
      const attempt = task.kind === kind && successfulAttempt(task);
      if (!attempt) return [];
      const count = (name: TaskCounter): number => counterValue(attempt.counters, CounterGroup.task, name);
      const time = counterValue(attempt.counters, CounterGroup.howdah, NODE_MILLIS) || lengthOf(attempt);
      return { taskId: task.taskId, input: task.input, attempt, time, count };
    });
    const first = this.largest(({ attempt }) => -attempt.startTime)?.attempt;
    const last = this.largest(({ attempt }) => attempt.finishTime!)?.attempt;
    const elapsed = first ? lengthOf({ ...first, finishTime: last?.finishTime }) : 0;
    const working = this.total(({ time }) => time) / (this.total(({ attempt }) => lengthOf(attempt)) || 1);
    this.time = elapsed * working;
    this.isSlow = first !== undefined && elapsed >= minTime;
    this.matters = this.isSlow && this.time >= minTime;
  }

  total(measure: (task: DoneTask) => number): number {
    return this.tasks.reduce((sum, task) => sum + measure(task), 0);
  }

  count(name: TaskCounter): number {
    return this.total((task) => task.count(name));
  }

  median(measure: (task: DoneTask) => number): number {
    return this.tasks.map(measure).sort((a, b) => a - b)[(this.tasks.length - 1) >> 1] ?? 0;
  }

  largest(measure: (task: DoneTask) => number): DoneTask | undefined {
    return this.tasks.reduce((best, task) => (measure(task) > measure(best!) ? task : best), this.tasks[0]);
  }
}

export class Facts {
  readonly maps: PhaseFacts;
  readonly reduces: PhaseFacts;
  /** How many tasks could run at once. A cluster is taken to have room for two on each node that the job saw. */
  readonly slots: number;
  readonly cpuTime: number;
  /** The time that workers spent in attempts. */
  readonly busyTime: number;

  constructor(
    readonly job: JobHistory,
    readonly conf: Configuration,
  ) {
    const minTime = conf.read(historyProperties.adviceAfter);
    this.maps = new PhaseFacts(job, "map", minTime);
    this.reduces = new PhaseFacts(job, "reduce", minTime);
    const tasks = [...this.maps.tasks, ...this.reduces.tasks];
    this.slots = job.workers ?? 2 * new Set(tasks.map(({ attempt }) => attempt.worker)).size;
    this.cpuTime = job.cpuTime ?? counterValue(job.counters, CounterGroup.howdah, NODE_CPU_MILLIS);
    this.busyTime = tasks
      .flatMap(({ attempt, time }) => attempt.pieces?.map(lengthOf) ?? time)
      .reduce((sum, time) => sum + time, 0);
  }

  get matters(): boolean {
    return this.maps.matters || this.reduces.matters;
  }

  /** The share of the tasks' time in which they computed; undefined if the CPU time is not known. */
  get cpuShare(): number | undefined {
    // Streaming's commands compute in processes of their own, which are not measured.
    if (this.conf.isSet(streamingProperties.mapper.name)) return undefined;
    return this.cpuTime > 0 ? this.cpuTime / Math.max(this.busyTime, 1) : undefined;
  }
}

function lengthOf({ startTime, finishTime = startTime }: Span): number {
  return finishTime - startTime;
}
