// The machine and the checkout that the benchmark runs on.
import { execFile } from "node:child_process";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { formatBytes } from "../src/base/display.js";

export const CORES = availableParallelism();

/** The memory that each peer may use. */
export const PEER_MEMORY_MB = 6144;

export function describeHardware(): string {
  return `${cpus()[0]?.model}, ${CORES} cores, ${formatBytes(totalmem())} of memory, ${type()} ${machine()}`;
}

/** The absolute form of a path that is relative to bench/. */
export function benchPath(path: string): string {
  return fileURLToPath(new URL(path, import.meta.url));
}

/** Runs a program to its end, and returns the first line that it printed. */
export async function firstLineOf(program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args);
  return stdout.split("\n", 1)[0]!;
}
