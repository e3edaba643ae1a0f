// A worker thread's side: it loads one job, and runs the attempts that it is sent, one at a time.
import type { MessagePort } from "node:worker_threads";
import { originOf } from "../../model/origin.js";
import { captureChildrenOf, captureOutput, divertStdout } from "../../task/attempt-log.js";
import { describeFailure } from "../../task/failure.js";
import { Pulse } from "../../task/pulse.js";
import { type Outcome, runAttempt } from "../../task/run-attempt.js";
import { becomeTaskThread, importBundle, loadTaskJob, type TaskJob, type TaskJobSpec } from "../../task/task-job.js";
import type { Assignment, Probed, Reply, Request } from "./messages.js";

export function serveAttempts(port: MessagePort): void {
  const reply = (message: Reply): void => port.postMessage(message);
  let jobSpec: TaskJobSpec;
  let pulse: Pulse;
  let job: TaskJob | undefined;

  async function attempt({ spec, logFile, echo }: Assignment): Promise<Outcome> {
    const release = captureOutput(logFile, echo ? (text) => reply({ kind: "printed", text }) : undefined);
    try {
      job ??= await loadTaskJob(jobSpec);
      return await runAttempt(job, spec, {
        pulse,
        setStatus: throttled((status) => reply({ kind: "status", status })),
      });
    } catch (error) {
      return { failure: { ...describeFailure(error), attemptId: spec.attemptId } };
    } finally {
      release();
    }
  }

  becomeTaskThread();
  divertStdout();
  port.on("message", async (request: Request) => {
    if (request.kind === "job") {
      jobSpec = request.job;
      captureChildrenOf(jobSpec.module);
      pulse = new Pulse(request.pulse);
    } else if (request.kind === "attempt") {
      reply({ kind: "outcome", outcome: await attempt(request) });
    } else {
      reply({ kind: "probed", probed: await probe(request.module) });
    }
  });
}

/** Some mappers set a status for every record. */
function throttled(send: (status: string) => void): (status: string) => void {
  let next = 0;
  return (status) => {
    if (Date.now() < next) return;
    next = Date.now() + 100;
    send(status);
  };
}

async function probe(module: string): Promise<Probed> {
  try {
    const { definitions } = await importBundle(module);
    return { lines: definitions.map((definition) => originOf(definition)!.line) };
  } catch (error) {
    return { failure: describeFailure(error) };
  }
}
