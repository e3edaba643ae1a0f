// Runs one contender as a process of its own, and measures it with GNU time.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { KB, MB } from "../src/base/display.js";
import { CACHE } from "./cache.js";
import { datasetFolder } from "./data/dataset.js";
import { type Digest, dataFiles, digestOutput } from "./digest.js";
import type { Contender } from "./row.js";

export interface Usage {
  /** From the start of the process to its exit. */
  seconds: number;
  /** User and system time, with that of the process's children. */
  cpuSeconds: number;
  /** The peak resident size of the process, or of its largest child. */
  peakBytes: number;
}

export interface Run extends Usage {
  output: Digest;
}

export interface Settings {
  scale: number;
  /** Runs for each contender. When left out, the shorter the first run, the more follow. */
  repeats?: number;
}

export async function measure(contender: Contender, { scale, repeats }: Settings): Promise<Run[]> {
  const inputs: string[] = [];
  for (const dataset of contender.inputs) inputs.push(await datasetFolder(dataset, scale));
  for (const file of inputs.flatMap(dataFiles)) readIntoPageCache(file);

  const first = await runOnce(contender, inputs);
  const runs = [first];
  while (runs.length < (repeats ?? defaultRepeats(first.seconds))) runs.push(await runOnce(contender, inputs));
  return runs;
}

function defaultRepeats(seconds: number): number {
  if (seconds < 1) return 5;
  return seconds < 4 ? 3 : 1;
}

const discarded = Buffer.allocUnsafe(MB);

/** Or the first engine to run would wait for the disk on behalf of the rest. */
function readIntoPageCache(path: string): void {
  const file = openSync(path, "r");
  while (readSync(file, discarded) > 0);
  closeSync(file);
}

async function runOnce(contender: Contender, inputs: string[]): Promise<Run> {
  const folder = mkdtempSync(join(CACHE, "run-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  const interrupt = (): void => {
    remove();
    process.exit(130);
  };
  process.once("SIGINT", interrupt);
  try {
    const paths = { inputs, output: join(folder, "output"), scratch: join(folder, "scratch") };
    mkdirSync(paths.scratch);
    const command = await contender.command(paths);
    // Pages that earlier work left dirty would be written during this run.
    execFileSync("sync");
    const usage = await timeProcess(command, paths.scratch, folder);
    await contender.collect?.(paths);
    const { secondsFile } = contender;
    if (secondsFile) usage.seconds = Number(readFileSync(join(paths.scratch, secondsFile), "utf8"));
    return { ...usage, output: digestOutput(paths.output) };
  } finally {
    process.off("SIGINT", interrupt);
    remove();
  }
}

async function timeProcess(command: string[], cwd: string, logFolder: string): Promise<Usage> {
  const usageFile = join(logFolder, "usage");
  const logFile = join(logFolder, "log");
  const log = openSync(logFile, "w");
  const start = performance.now();
  const child = spawn("time", ["--format=%U %S %M", `--output=${usageFile}`, ...command], {
    cwd,
    env: { ...process.env, TMPDIR: cwd },
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  const [status] = await once(child, "exit").catch((cause) => {
    throw new Error("GNU time is not on the PATH. On Debian, install the package named time.", { cause });
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0)
    throw new Error(
      `Exit status ${status}\n${readFileSync(logFile, "utf8")
        .slice(-4 * KB)
        .trimEnd()}`,
    );

  const [user, system, kilobytes] = readFileSync(usageFile, "utf8").split(" ").map(Number);
  return { seconds, cpuSeconds: user! + system!, peakBytes: kilobytes! * KB };
}
