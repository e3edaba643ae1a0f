// Runs one trial, and throws unless it ends in the right output or in a clear error that has changed nothing.
import assert from "node:assert/strict";
import { cleanRun, RIVAL_MARK, type Trial } from "./faults.js";
import { command, Sandbox } from "./sandbox.js";

type Run = ReturnType<Sandbox["run"]>;

const CLEAR_ERROR =
  /^error: (The disk|The scratch file|The task|A worker thread|The earlier output|\S+ appeared while the job ran)/m;
/** One of these alone must not fail a job. */
const SURVIVABLE = ["short transfers", "worker crash"];
/** What keeps these faults cheap. A slow machine may time out more attempts, which is just one more fault. */
const OPTIONS = { "worker hang": "-Dmapreduce.task.timeout=300", "full heap": "-Dhowdah.local.heap.mb=24" };

/** Says how the run ended, and which faults struck. */
export function runTrial(trial: Trial) {
  const sandbox = new Sandbox(trial.overwrite);
  const args = command(trial.job, ...(trial.overwrite ? ["--overwrite"] : []));
  let run: Run | undefined;
  try {
    run = sandbox.run([...args, ...trial.faults.flatMap(({ kind }) => OPTIONS[kind] ?? [])], trial.faults);
    const ending = run.rival ? checkRace(trial, sandbox, run) : checkEnding(trial, sandbox, run);
    const isLeftOver = sandbox.leftovers().length > 0;
    if (isLeftOver && !run.signal) assert.match(run.stderr, /Could not (clean up|remove)|The earlier output/);
    if (isLeftOver) checkNextRun(trial, sandbox, args);
    return { ending, struck: run.struck, ranAgain: isLeftOver, stderr: run.stderr };
  } catch (cause) {
    throw new Error(`${JSON.stringify(trial)} ended with ${run?.signal ?? run?.status}:\n${run?.stderr}`, { cause });
  } finally {
    sandbox.remove();
  }
}

function checkEnding({ job, overwrite, faults }: Trial, sandbox: Sandbox, run: Run) {
  const clean = cleanRun(job);
  const output = sandbox.contents();
  const isSignalled = run.struck.some((kind) => kind.startsWith("SIG"));
  if (run.signal) assert(run.struck.includes(run.signal), "The process died of a signal that was not sent.");
  else if (run.status !== 0) assert(run.status === 1 || (isSignalled && [130, 143].includes(run.status!)));

  if (run.status === 0 || run.counters) {
    assert.notEqual(run.status, 1);
    assert.deepEqual({ output, counters: run.counters }, { output: clean.output, counters: clean.counters });
    return "right output";
  }
  if (run.signal && output && !(overwrite && output["part-r-00009"])) {
    assert.deepEqual(output, clean.output);
    return "died after the commit, with the right output";
  }

  assert(faults.length > 1 || !SURVIVABLE.includes(run.struck[0]!), "The job should have survived.");
  if (run.status === 1) assert.match(run.stderr, CLEAR_ERROR);
  if (overwrite && !output) {
    if (!run.signal) assert.match(run.stderr, /The earlier output/);
    assert.deepEqual(sandbox.contents(`${sandbox.leftovers()[0]}/old/out`), clean.earlier);
    assert.match(sandbox.run(command(job)).stderr, /already exists/);
    assert.deepEqual(sandbox.contents(), clean.earlier);
    return "stopped between the renames, and the next run put the earlier output back";
  }
  assert.deepEqual(output, overwrite ? clean.earlier : undefined);
  if (run.signal) return "died, with nothing changed";
  return run.status === 1 ? "clear error, with nothing changed" : "killed, with nothing changed";
}

function checkRace({ job, overwrite, faults }: Trial, sandbox: Sandbox, run: Run) {
  const rival = run.rival!;
  for (const { status, stderr } of [run, rival]) {
    if (status !== 0) assert.match(stderr, /^error: .*(already exists|appeared while the job ran)/m);
  }
  const rivalOverwrites = faults[0]!.args!.includes("--overwrite");
  if (overwrite) assert.equal(run.status, 0);
  if (rivalOverwrites) assert.equal(rival.status, 0);
  if (!overwrite && !rivalOverwrites) assert.deepEqual([run.status, rival.status].sort(), [0, 1]);
  const winners = [run.status === 0 && cleanRun(job).output, rival.status === 0 && cleanRun(job, RIVAL_MARK).output];
  assert(
    winners.map((each) => JSON.stringify(each)).includes(JSON.stringify(sandbox.contents())),
    "Neither job won whole.",
  );
  return "one of two racing jobs won whole";
}

/** A job that died after its commit has left an output, which its command alone would refuse to replace. */
function checkNextRun({ job }: Trial, sandbox: Sandbox, args: string[]) {
  const { output, counters } = cleanRun(job);
  const next = sandbox.run(sandbox.contents() ? [...args, "--overwrite"] : args);
  assert.deepEqual(
    { status: next.status, counters: next.counters, output: sandbox.contents(), leftovers: sandbox.leftovers() },
    { status: 0, counters, output, leftovers: [] },
  );
}
