// How far the maps or the reduces of a local job have come.
import type { PhaseStatus } from "../job-status.js";

export class Phase {
  private completed = 0;
  private completedWeight = 0;
  private shown = 0;
  /** For each running task, how much of its weight is done. */
  private readonly running = new Map<number, () => number>();
  private readonly weights: readonly number[];
  private readonly totalWeight: number;

  /** `bytes` says how much each task reads, by task number. */
  constructor(bytes: readonly number[]) {
    this.weights = bytes.map((size) => size + 1);
    this.totalWeight = this.weights.reduce((total, weight) => total + weight, 0);
  }

  /** `progress` reads from 0 to 1. A later attempt replaces an earlier one. */
  track(task: number, progress: () => number): void {
    this.running.set(task, () => progress() * this.weights[task]!);
  }

  complete(task: number): void {
    this.running.delete(task);
    this.completed++;
    this.completedWeight += this.weights[task]!;
  }

  status(): PhaseStatus {
    const tasks = this.weights.length;
    let done = this.completedWeight;
    for (const progress of this.running.values()) done += progress();
    this.shown = this.completed === tasks ? 1 : Math.max(this.shown, Math.min(done / this.totalWeight, 0.999));
    return { tasks, completed: this.completed, progress: this.shown, bytes: this.totalWeight - tasks };
  }
}
