// The runner that mapreduce.framework.name asks for.
import type { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import { localRunner } from "../runners/local/local-runner.js";
import type { Runner } from "../runners/runner.js";

export async function runnerFor(conf: Configuration): Promise<Runner> {
  if (conf.read(clientProperties.framework) === "local") return localRunner(conf);
  return new (await import("../runners/yarn/yarn-runner.js")).YarnRunner(conf);
}
