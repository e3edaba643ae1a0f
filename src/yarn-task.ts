// The entry point of a task on YARN. Hadoop's JVM starts it through the launcher, and speaks Pipes with it.
import { runContainer } from "./runners/yarn/task/container.js";

process.exit(await runContainer());
