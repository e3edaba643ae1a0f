// Runs one task of a local job to success, attempt after attempt.
import { join } from "node:path";
import { jobProperties } from "../../conf/properties/job.js";
import { syncWhileWritten } from "../../fs/background-sync.js";
import { isLocal } from "../../fs/path.js";
import { removeFolder } from "../../fs/scratch.js";
import { saveProfile } from "../../history/profile-files.js";
import type { JobRecorder } from "../../history/recorder.js";
import { CounterGroup, type Counters } from "../../model/counters.js";
import { formatAttemptId, parseAttemptId, parseJobId } from "../../model/ids.js";
import { totalBytes } from "../../shuffle/run.js";
import { logTail } from "../../task/attempt-log.js";
import { isWorthRetrying, TaskFailed } from "../../task/failure.js";
import { isProfiled } from "../../task/profiled.js";
import type { Outcome } from "../../task/run-attempt.js";
import type { AttemptResult, AttemptSpec } from "../../task/work.js";
import type { PendingOutput } from "../pending-output.js";
import type { JobPlan } from "../plan.js";
import type { Phase } from "./phase.js";
import type { Pool } from "./pool.js";
import { planRanges, runByRanges } from "./shared-reduce.js";

/** What the tasks of one job share. */
export interface TaskSetting {
  readonly plan: JobPlan;
  readonly pool: Pool;
  readonly output: PendingOutput;
  readonly scratchFolders: readonly string[];
  readonly recorder: JobRecorder;
  readonly logFolder: string;
  readonly echoLogs: boolean;
  readonly counters: Counters;
  readonly signal: AbortSignal;
  onStatus(status: string): void;
}

const KINDS = {
  map: { taskType: "MAP", plural: "MAPS", attempts: jobProperties.mapAttempts },
  reduce: { taskType: "REDUCE", plural: "REDUCES", attempts: jobProperties.reduceAttempts },
} as const;

/** Only the attempt that succeeds counts, for files and for counters. */
export async function runTask(
  setting: TaskSetting,
  phase: Phase,
  taskNumber: number,
  work: AttemptSpec["work"],
): Promise<AttemptResult> {
  const { plan, output, scratchFolders, counters, recorder } = setting;
  const { taskType, plural, attempts } = KINDS[work.kind];
  for (let attemptNumber = 0; ; attemptNumber++) {
    const attemptId = formatAttemptId({ ...parseJobId(plan.jobId), taskType, taskNumber, attemptNumber });
    const scratchFolder = join(scratchFolders[(taskNumber + attemptNumber) % scratchFolders.length]!, attemptId);
    const spec = { attemptId, work, scratchFolder, outputFolder: join(output.attemptsFolder, attemptId) };
    const logFile = join(setting.logFolder, `${attemptId}.log`);

    counters.counter(CounterGroup.job, `TOTAL_LAUNCHED_${plural}`).increment();
    const running = attempt(setting, spec, logFile, (progress) => phase.track(taskNumber, progress));
    const outcome = await (isLocal(plan.outputPath) ? syncWhileWritten(spec.outputFolder, running) : running);
    if (outcome.profile) saveProfile(plan.conf, recorder.folder, attemptId, outcome.profile);
    if ("result" in outcome) {
      const { result } = outcome;
      await output.adopt(spec.outputFolder, result.files);
      if (work.kind === "reduce") result.counters[CounterGroup.task]!.REDUCE_SHUFFLE_BYTES = totalBytes(work.segments);
      counters.add(result.counters);
      phase.complete(taskNumber);
      recorder.attemptSucceeded(attemptId, result);
      return result;
    }

    const { failure } = outcome;
    counters.counter(CounterGroup.job, `NUM_FAILED_${plural}`).increment();
    const isLast = attemptNumber + 1 >= plan.conf.read(attempts) || !isWorthRetrying(failure);
    recorder.attemptFailed(attemptId, failure, isLast);
    if (isLast) throw new TaskFailed({ ...failure, log: setting.echoLogs ? undefined : logTail(logFile) });
    removeFolder(spec.scratchFolder);
    removeFolder(spec.outputFolder);
  }
}

async function attempt(
  { plan, pool, recorder, echoLogs, signal, onStatus }: TaskSetting,
  spec: AttemptSpec,
  logFile: string,
  track: (progress: () => number) => void,
): Promise<Outcome> {
  const { work } = spec;
  // A profile is of one thread.
  const mayShare = work.kind === "reduce" && !isProfiled(plan.conf, spec.attemptId);
  const ranges = mayShare ? await planRanges(plan, work.segments, pool.size) : [{}];
  const running = new Set<() => number>();
  let piecesDone = 0;
  track(() => [...running].reduce((done, progress) => done + progress(), piecesDone) / ranges.length);

  async function runPiece(piece: AttemptSpec, pieceSignal: AbortSignal): Promise<Outcome> {
    let progress = (): number => 0;
    let recordEnd = (): void => {};
    const watcher = {
      started(worker: number, read: () => number): void {
        recordEnd = recorder.workStarted(parseAttemptId(spec.attemptId), worker);
        progress = read;
        running.add(read);
      },
      status: onStatus,
    };
    const outcome = await pool
      .run({ spec: piece, logFile, echo: echoLogs }, watcher, pieceSignal)
      .finally(() => recordEnd());
    running.delete(progress);
    if ("result" in outcome) piecesDone++;
    return outcome;
  }

  if (work.kind === "map" || ranges.length === 1) return runPiece(spec, signal);
  return runByRanges({ ...spec, work }, ranges, (piece, failed) => runPiece(piece, AbortSignal.any([signal, failed])));
}
