// The jobs in this machine's history, as `howdah job` sees them.
import { setTimeout } from "node:timers/promises";
import { HowdahError } from "../../base/errors.js";
import { isOver } from "../../history/model.js";
import type { HistoryStore } from "../../history/store.js";
import type { JobClient } from "../job-client.js";

const POLL_MS = 50;
/** Removing a large job's runs can take a while. */
const KILL_PATIENCE_MS = 60_000;

export function localJobs(store: HistoryStore): JobClient {
  return {
    list: async () => store.list(),
    report: async (jobId) => store.load(jobId),

    async *logs(jobId, attemptId) {
      const { tasks, logs } = store.load(jobId);
      const isKnown = tasks.some(({ attempts }) => attempts.some((each) => each.attemptId === attemptId));
      if (attemptId !== undefined && !isKnown && !logs.includes(attemptId)) {
        throw new HowdahError("NO_SUCH_ATTEMPT", `${jobId} has no ${attemptId}. Leave it out to see every log.`);
      }
      for (const source of attemptId === undefined ? logs : [attemptId]) {
        const text = store.log(jobId, source);
        if (text) yield { source, text };
      }
    },

    // The job ends itself on request. A signal would end the whole program that runs it, and its other jobs.
    async kill(jobId) {
      const hasEnded = (): boolean => isOver(store.summary(jobId)?.state ?? "RUNNING");
      if (!hasEnded()) store.requestKill(jobId);
      for (let waited = 0; !hasEnded(); waited += POLL_MS) {
        if (waited >= KILL_PATIENCE_MS) {
          throw new HowdahError(
            "KILL_UNANSWERED",
            `${jobId} has been asked to end, and has not. The program that runs it may be stopped or blocked.`,
          );
        }
        await setTimeout(POLL_MS);
      }
    },
  };
}
