// The job file that `howdah streaming` runs, as `howdah run` would run any other.
import { defineJob, streamingSpec } from "howdah";

export default defineJob(await streamingSpec());
