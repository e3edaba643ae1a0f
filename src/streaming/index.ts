// The way in to Streaming, which is loaded only for a job that uses it.
import type { StreamingSpec } from "./spec.js";

/** `defineJob(await streamingSpec())` is the job that `howdah streaming` runs. Its properties name the commands. */
export async function streamingSpec(): Promise<StreamingSpec> {
  return (await import("./spec.js")).spec;
}
