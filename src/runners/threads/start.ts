// Starting worker threads.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { packageFile } from "../../base/package-files.js";
import { describeFailure } from "../../task/failure.js";
import type { Probed, Request } from "./messages.js";

let spare: Worker | undefined;

/** With no `heapMegabytes`, Node's limit applies. */
export function startThread(heapMegabytes?: number): Worker {
  if (spare && heapMegabytes === undefined) {
    const thread = spare;
    spare = undefined;
    thread.ref();
    return thread;
  }
  // Where memory is rationed, so is address space, and V8 would reserve 512 MB of it for code.
  const resourceLimits =
    heapMegabytes === undefined ? {} : { maxOldGenerationSizeMb: heapMegabytes, codeRangeSizeMb: 64 };
  // Flags that suit the driver, such as a test runner's loader, would only slow a task's start or break it.
  return new Worker(packageFile("dist/worker.js"), { execArgv: [], resourceLimits });
}

/** Takes a worker that was started ahead of need, with Node's heap limit, for the next `startThread` to give. */
export function keepSpareThread(thread: Worker): void {
  spare = thread;
  thread.unref();
}

/** Imports a bundle as a task would, on a thread that is then thrown away. */
export async function probeBundle(module: string): Promise<Probed> {
  const thread = startThread();
  thread.postMessage({ kind: "probe", module } satisfies Request);
  try {
    const exited = once(thread, "exit").then(() => Promise.reject(new Error("The module ended the process.")));
    const [reply] = await Promise.race([once(thread, "message"), exited]);
    return reply.probed;
  } catch (error) {
    return { failure: describeFailure(error) };
  } finally {
    void thread.terminate();
  }
}
