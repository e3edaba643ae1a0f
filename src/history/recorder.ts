// Turns what happens to a job into Hadoop's events and howdah's details, for its journal.
// A cluster's job is recorded as a whole only, until its master's own file takes the place of ours.
import type { Configuration } from "../conf/configuration.js";
import { CounterGroup, Counters, type CounterValues } from "../model/counters.js";
import { type AttemptIdParts, formatAttemptId, formatTaskId } from "../model/ids.js";
import { type Failure, formatFailure } from "../task/failure.js";
import type { AttemptResult } from "../task/work.js";
import { withoutLocal } from "./jhist-ids.js";
import { jhistEvent } from "./jhist-writer.js";
import { Journal, type LiveJob } from "./journal.js";
import type { JobFolder } from "./layout.js";
import type { Details, Span } from "./model.js";

/** An attempt that has started and not ended. The IDs are those of the .jhist. */
interface OpenAttempt {
  readonly ids: { taskid: string; taskType: "MAP" | "REDUCE"; attemptId: string };
  readonly pieces: Span[];
}

export class JobRecorder {
  private readonly journal: Journal;
  private readonly open = new Map<string, OpenAttempt>();
  private readonly totals = { MAP: new Counters(), REDUCE: new Counters() };
  private readonly cpuAtStart = process.cpuUsage();

  constructor(
    conf: Configuration,
    private readonly job: LiveJob,
    details: readonly Details[],
  ) {
    this.journal = new Journal(conf, job);
    const { jobId, name, user, startTime, map, reduce } = job.summary();
    const jobid = withoutLocal(jobId);
    const submitted = {
      jobName: name,
      userName: user,
      submitTime: startTime,
      workflowId: jobId,
    };
    const inited = { launchTime: startTime, totalMaps: map.tasks, totalReduces: reduce.tasks, uberized: false };
    const jobConfPath = this.folder?.configuration ?? "";
    this.journal.addEvent(jhistEvent("JOB_SUBMITTED", { jobid, ...submitted, jobConfPath, jobQueueName: "default" }));
    this.journal.addEvent(jhistEvent("JOB_INITED", { jobid, ...inited, jobStatus: "INITED" }));
    for (const each of details) this.journal.addDetails(each);
    this.journal.update();
  }

  /** Undefined if the job leaves no history. */
  get folder(): JobFolder | undefined {
    return this.journal.folder;
  }

  /** Stops writing, and leaves the entry to whoever has the whole of the job's history. */
  handOver(): void {
    this.journal.stop();
  }

  addDetails(details: Details): void {
    this.journal.addDetails(details);
  }

  /** A worker has taken up an attempt, or one of its pieces. The result is called when it has put that down. */
  workStarted(id: AttemptIdParts, worker: number): () => void {
    const piece: Span = { worker: `worker ${worker + 1}`, startTime: Date.now() };
    (this.open.get(formatAttemptId(id)) ?? this.startAttempt(id, piece, worker)).pieces.push(piece);
    return () => {
      piece.finishTime = Date.now();
    };
  }

  attemptSucceeded(attemptId: string, { counters, hotKeys }: AttemptResult): void {
    const { ids, place } = this.close(attemptId);
    const { finishTime } = place;
    const success = { ...ids, ...place, taskStatus: "SUCCEEDED", state: "", counters };
    // Runs are merged while they are reduced, so there is no time at which a shuffle or a sort ends.
    const phases = { shuffleFinishTime: place.startTime, sortFinishTime: place.startTime };
    this.journal.addEvent(
      ids.taskType === "MAP"
        ? jhistEvent("MAP_ATTEMPT_FINISHED", { ...success, mapFinishTime: finishTime })
        : jhistEvent("REDUCE_ATTEMPT_FINISHED", { ...success, ...phases }),
    );
    const finished = { ...ids, finishTime, status: "SUCCEEDED", counters, successfulAttemptId: ids.attemptId };
    this.journal.addEvent(jhistEvent("TASK_FINISHED", finished));
    if (hotKeys.length > 0) this.journal.addDetails({ id: attemptId, hotKeys });
    this.journal.limitLog(attemptId);
    this.totals[ids.taskType].add(counters);
  }

  /** If it `isLast`, its task has failed too. */
  attemptFailed(attemptId: string, failure: Failure, isLast: boolean): void {
    this.endUnsuccessfully(attemptId, "FAILED", formatFailure(failure), isLast);
    this.journal.addDetails({ id: attemptId, failure });
  }

  killOpenAttempts(): void {
    for (const attemptId of [...this.open.keys()]) this.endUnsuccessfully(attemptId, "KILLED", "", true);
  }

  /** Call it once the job's summary says how it ended. */
  jobEnded(totalCounters: CounterValues, failure: Failure | undefined): void {
    const { jobId, state, finishTime = Date.now(), map, reduce } = this.job.summary();
    const { NUM_FAILED_MAPS: failedMaps = 0, NUM_FAILED_REDUCES: failedReduces = 0 } =
      totalCounters[CounterGroup.job] ?? {};
    const tasks = { finishedMaps: map.completed, finishedReduces: reduce.completed, failedMaps, failedReduces };
    const end = { jobid: withoutLocal(jobId), finishTime, ...tasks };
    if (state === "SUCCEEDED") {
      const phases = { mapCounters: this.totals.MAP.toJSON(), reduceCounters: this.totals.REDUCE.toJSON() };
      this.journal.addEvent(jhistEvent("JOB_FINISHED", { ...end, totalCounters, ...phases }));
    } else {
      const diagnostics = failure ? formatFailure(failure) : "";
      const type = state === "KILLED" ? "JOB_KILLED" : "JOB_FAILED";
      this.journal.addEvent(jhistEvent(type, { ...end, jobStatus: state, diagnostics }));
    }
    const { user, system } = process.cpuUsage(this.cpuAtStart);
    this.journal.addDetails({ id: jobId, failure, cpuTime: Math.round((user + system) / 1000) });
    this.journal.update();
  }

  private startAttempt(id: AttemptIdParts, { worker: trackerName, startTime }: Span, worker: number): OpenAttempt {
    const attemptId = formatAttemptId(id);
    const taskType = id.taskType === "MAP" ? "MAP" : "REDUCE";
    const ids = { taskid: withoutLocal(formatTaskId(id)), taskType, attemptId: withoutLocal(attemptId) } as const;
    const containerId = withoutLocal(`container_${id.identifier}_${id.jobNumber}_01_${worker + 1}`);
    const where = { trackerName, httpPort: 0, shufflePort: 0, containerId };
    if (id.attemptNumber === 0) {
      this.journal.addEvent(jhistEvent("TASK_STARTED", { ...ids, startTime, splitLocations: "" }));
    }
    this.journal.addEvent(jhistEvent(`${taskType}_ATTEMPT_STARTED`, { ...ids, startTime, ...where }));
    const attempt = { ids, pieces: [] };
    this.open.set(attemptId, attempt);
    return attempt;
  }

  private endUnsuccessfully(id: string, status: "FAILED" | "KILLED", error: string, endsTask: boolean): void {
    const { ids, place } = this.close(id);
    const end = { ...ids, ...place, status, error };
    this.journal.addEvent(jhistEvent(`${ids.taskType}_ATTEMPT_${status}`, end));
    if (endsTask) this.journal.addEvent(jhistEvent("TASK_FAILED", { ...end, failedDueToAttempt: ids.attemptId }));
  }

  private close(attemptId: string): { ids: OpenAttempt["ids"]; place: Place } {
    const { ids, pieces } = this.open.get(attemptId)!;
    this.open.delete(attemptId);
    if (pieces.length > 1) this.journal.addDetails({ id: attemptId, pieces });
    const { worker: hostname, startTime } = pieces[0]!;
    return { ids, place: { hostname, port: 0, rackname: "/default-rack", startTime, finishTime: Date.now() } };
  }
}

interface Place {
  readonly hostname: string;
  readonly port: number;
  readonly rackname: string;
  readonly startTime: number;
  readonly finishTime: number;
}
