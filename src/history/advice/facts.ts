// The figures of a finished job that advice is drawn from.
import type { Configuration } from "../../conf/configuration.js";
import { historyProperties } from "../../conf/properties/history.js";
import { CounterGroup, type TaskCounter } from "../../model/counters.js";
import {
  type AttemptHistory,
  counterValue,
  type JobHistory,
  type Span,
  successfulAttempt,
  type TaskHistory,
} from "../model.js";

/** What a task costs before it does any work. On a cluster that is a container, a JVM and Node. */
const START_MS = { local: 0, yarn: 5000 };

/** A task, by the attempt that counted. */
export interface DoneTask extends Pick<TaskHistory, "taskId" | "input"> {
  readonly attempt: AttemptHistory;
  readonly time: number;
  count(name: TaskCounter): number;
}

export class PhaseFacts {
  readonly tasks: DoneTask[];
  readonly finishTime: number;
  /** From the first start to the last end. */
  readonly time: number;
  /** Nobody wants to tune what is quick already. */
  readonly isSlow: boolean;
  /** Whether it would be slow even if its tasks started at no cost. */
  readonly matters: boolean;

  /** A cluster starts reducers early. Their time before `notBefore` is the maps', and is not counted. */
  constructor(job: JobHistory, kind: TaskHistory["kind"], minTime: number, notBefore = 0) {
    const startOf = (attempt: AttemptHistory): number => Math.max(attempt.startTime, notBefore);
    this.tasks = job.tasks.flatMap((task) => {
      const attempt = task.kind === kind && successfulAttempt(task);
      if (!attempt) return [];
      const count = (name: TaskCounter): number => counterValue(attempt.counters, CounterGroup.task, name);
      const time = lengthOf({ ...attempt, startTime: startOf(attempt) });
      return { taskId: task.taskId, input: task.input, attempt, time, count };
    });
    const first = this.largest(({ attempt }) => -attempt.startTime);
    this.finishTime = this.largest(({ attempt }) => attempt.finishTime!)?.attempt.finishTime ?? 0;
    this.time = first ? this.finishTime - startOf(first.attempt) : 0;
    const working = this.total(({ time }) => Math.max(0, time - START_MS[job.runner]));
    this.isSlow = first !== undefined && this.time >= minTime;
    this.matters = this.isSlow && this.time * working >= minTime * this.total(({ time }) => time);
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
    this.reduces = new PhaseFacts(job, "reduce", minTime, this.maps.finishTime);
    const tasks = [...this.maps.tasks, ...this.reduces.tasks];
    this.slots = job.workers ?? 2 * new Set(tasks.map(({ attempt }) => attempt.worker)).size;
    this.cpuTime = job.cpuTime ?? counterValue(job.counters, CounterGroup.task, "CPU_MILLISECONDS");
    this.busyTime = tasks
      .flatMap(({ attempt, time }) => attempt.pieces?.map(lengthOf) ?? time)
      .reduce((sum, time) => sum + time, 0);
  }

  get matters(): boolean {
    return this.maps.matters || this.reduces.matters;
  }

  /** The share of the tasks' time in which they computed; undefined if the CPU time is not known. */
  get cpuShare(): number | undefined {
    return this.cpuTime > 0 ? this.cpuTime / Math.max(this.busyTime, 1) : undefined;
  }
}

function lengthOf({ startTime, finishTime = startTime }: Span): number {
  return Math.max(0, finishTime - startTime);
}
