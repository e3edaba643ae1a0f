// Ctrl-C and its kin: the first kills the running jobs and cleans up after them, and a second ends at once.
import { constants } from "node:os";
import { killActiveJobs } from "../job/job.js";

/** Runs `work`, which gives an exit status. After a signal the process exits with 128 plus the signal's number. */
export async function killJobsOnSignal(work: () => Promise<number>): Promise<number> {
  let interruptedStatus: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, async () => {
      interruptedStatus = 128 + constants.signals[signal];
      await killActiveJobs();
      // After the waiting driver has printed the job's end, but before it can start another.
      setImmediate(() => process.exit(interruptedStatus));
    });
  }
  const status = await work();
  return interruptedStatus ?? status;
}
