// The runner that mapreduce.framework.name asks for.
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import { localRunner } from "../runners/local/local-runner.js";
import type { Runner } from "../runners/runner.js";

export async function runnerFor(conf: Configuration): Promise<Runner> {
  if (conf.read(clientProperties.framework) === "local") return localRunner(conf);
  throw new HowdahError("NO_RUNNER", "howdah cannot submit to YARN. Run on this machine with -jt local.");
}
