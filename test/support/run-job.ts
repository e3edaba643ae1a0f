// Runs a definition through the library, as a driver would.
import { join } from "node:path";
import { Configuration, Job } from "../../src/index.js";
import { folderWith, readFolder } from "./files.js";

/** `input` is paths between commas, or files to create. `output` holds the text of each output file. */
export async function runJob(definition, input, properties = {}) {
  const conf = new Configuration();
  for (const [name, value] of Object.entries(properties)) conf.set(name, String(value));
  const outputPath = join(folderWith(), "out");
  const job = new Job(definition, conf).addInputPaths(typeof input === "string" ? input : folderWith(input));
  const succeeded = await job.setOutputPath(outputPath).waitForCompletion(false);
  const status = job.getStatus();
  return { status, counters: status.counters, outputPath, output: succeeded ? readFolder(outputPath) : undefined };
}
