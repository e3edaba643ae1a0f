// Runs one attempt on this thread, under either runner, and turns whatever goes wrong into a Failure.
import { setImmediate, setTimeout } from "node:timers/promises";
import { HowdahError } from "../base/errors.js";
import type { TaskCounter } from "../model/counters.js";
import { Attempt, type Reporter } from "./attempt.js";
import { describeFailure, type Failure } from "./failure.js";
import { hintFor } from "./hints.js";
import { runMap } from "./map-task.js";
import { OutputFiles } from "./output-files.js";
import { prepareOutputs } from "./outputs.js";
import { isProfiled } from "./profiled.js";
import { runReduce } from "./reduce-task.js";
import type { TaskJob } from "./task-job.js";
import type { AttemptResult, AttemptSpec } from "./work.js";

export type Outcome = ({ readonly result: AttemptResult } | { readonly failure: Failure }) & {
  /** The text of a .cpuprofile, if the attempt was profiled. */
  readonly profile?: string;
};

/** How long an attempt waits for timers and I/O that its code started and did not await. */
const STRAGGLER_WAIT_MS = 1000;

const ALWAYS_REPORTED: Record<"map" | "reduce", readonly TaskCounter[]> = {
  map: ["MAP_INPUT_RECORDS", "MAP_OUTPUT_RECORDS", "SPILLED_RECORDS"],
  reduce: ["COMBINE_INPUT_RECORDS", "COMBINE_OUTPUT_RECORDS"],
};

/** Never rejects. After a failure, user code may still be running, so the thread should not be used again. */
export async function runAttempt(job: TaskJob, spec: AttemptSpec, reporter: Reporter): Promise<Outcome> {
  if (!isProfiled(job.conf, spec.attemptId)) return runGuarded(job, spec, reporter);
  const { withProfile } = await import("./profiler.js");
  return withProfile(() => runGuarded(job, spec, reporter));
}

async function runGuarded(job: TaskJob, spec: AttemptSpec, reporter: Reporter): Promise<Outcome> {
  const attempt = new Attempt(job, spec, reporter);
  const guard = guardProcess(attempt);
  attempt.pulse.beat();
  try {
    return { result: await Promise.race([work(attempt), guard.tripped]) };
  } catch (error) {
    attempt.fail(error);
    const failure = describeFailure(attempt.fatal!.error, attempt.fatal!.place);
    const note = failure.note ?? hintFor(failure, spec.work.kind, job.definition);
    return { failure: { ...failure, note, attemptId: spec.attemptId } };
  } finally {
    guard.remove();
  }
}

async function work(attempt: Attempt): Promise<AttemptResult> {
  const { job, spec, counters } = attempt;
  if (spec.work.kind === "map" && spec.work.sample) {
    const cutPoints = await (await import("./key-sample.js")).sampleCutPoints(attempt, spec.work.splits);
    return { counters: counters.toJSON(), files: [], runs: [], hotKeys: [], cutPoints };
  }
  const files = new OutputFiles(attempt, await prepareOutputs(job.definition, job.conf, job.outputFormat));
  const resourcesBefore = pendingResources();
  for (const name of ALWAYS_REPORTED[spec.work.kind]) counters.task(name);
  try {
    const runs = spec.work.kind === "map" ? await runMap(attempt, spec.work, files) : [];
    const hotKeys = spec.work.kind === "reduce" ? await runReduce(attempt, spec.work, files) : [];
    await awaitStragglers(attempt, resourcesBefore);
    files.finish();
    return { counters: counters.toJSON(), files: [...files.names], runs, hotKeys };
  } finally {
    files.release();
  }
}

function pendingResources(): number {
  return process.getActiveResourcesInfo().length;
}

/** A write from a forgotten callback would otherwise come after the attempt has succeeded, and be lost. */
async function awaitStragglers(attempt: Attempt, resourcesBefore: number): Promise<void> {
  const deadline = performance.now() + STRAGGLER_WAIT_MS;
  await setImmediate();
  while (!attempt.fatal && pendingResources() > resourcesBefore && performance.now() < deadline) await setTimeout(2);
  attempt.throwIfFailed();
}

/** Makes `process.exit` and uncaught errors fail the attempt instead of ending the thread. */
function guardProcess(attempt: Attempt): { tripped: Promise<never>; remove(): void } {
  const { exit } = process;
  let trip: (error: unknown) => void;
  const tripped = new Promise<never>((_resolve, reject) => {
    trip = (error) => reject(attempt.fail(error));
  });
  process.exit = (code) => {
    const cure = "Throw an error to fail the job, or return to skip the record.";
    throw attempt.fail(new HowdahError("TASK_EXITED", `The job called process.exit(${code ?? ""}) in a task. ${cure}`));
  };
  process.on("uncaughtException", trip!);
  return {
    tripped,
    remove() {
      process.exit = exit;
      process.off("uncaughtException", trip);
    },
  };
}
