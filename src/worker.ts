// The entry point of a worker thread. Job bundles need the public names, so it loads them first.
import { parentPort } from "node:worker_threads";
import "./index.js";
import { serveAttempts } from "./runners/threads/serve-attempts.js";

serveAttempts(parentPort!);
