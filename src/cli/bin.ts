#!/usr/bin/env node
// The start of the `howdah` command. A short job is mostly start-up, so its first worker boots on another core
// while this thread loads the rest.
import { Worker } from "node:worker_threads";

const args = process.argv.slice(2);
const runsJob = args.includes("run") || args.includes("example") || args.includes("streaming");
const spare = runsJob ? new Worker(new URL("./worker.js", import.meta.url), { execArgv: [] }) : undefined;
const { main } = await import("./main.js");
await main(args, spare);
