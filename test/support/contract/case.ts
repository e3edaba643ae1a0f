// One job that every runner must answer alike, and how to run it through the command.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { howdah } from "../cli.js";

export interface ContractCase {
  name: string;
  /** The inputs, which are below in/, and any side files. */
  files(): Promise<Files> | Files;
  /** What follows `howdah`. `input` is where in/ is, and the working folder holds all the files. */
  command(input: string, output: string): string[];
  properties: Record<string, string | number | boolean>;
  /** Compares a run with an answer that was worked out without howdah's engine. */
  check(run: ContractRun): void | Promise<void>;
}

export type Files = Record<string, string | Uint8Array>;

export interface ContractRun {
  /** The output's files by relative path. */
  output: Record<string, Buffer>;
  counters: Record<string, Record<string, number>>;
  /** The command's working folder. */
  folder: string;
  jobId: string;
}

export const TASK = "org.apache.hadoop.mapreduce.TaskCounter";

export const jobFile = (name: string) => join(fileURLToPath(new URL("jobs", import.meta.url)), name);

export const linesOf = (bytes: Buffer | string) => String(bytes).split("\n").slice(0, -1);

export const textOf = (lines: readonly unknown[]) => lines.map((line) => `${line}\n`).join("");

/** The lines of all the files whose names start with `prefix`, in the order of the names. */
export function linesIn(output: ContractRun["output"], prefix = "part-") {
  return Object.keys(output)
    .filter((name) => name.startsWith(prefix))
    .sort()
    .flatMap((name) => linesOf(output[name]));
}

export function defines(properties: ContractCase["properties"]) {
  return Object.entries(properties).map(([name, value]) => `-D${name}=${value}`);
}

export async function runCase(
  { command, properties }: ContractCase,
  folder: string,
  input: string,
  output: string,
  ...options: string[]
) {
  const [subcommand, ...args] = command(input, output);
  const { status, stderr } = await howdah(folder, [subcommand, ...options, ...defines(properties), ...args]);
  expect(status, stderr).toBe(0);
  const [jobId] = /job_\w+/.exec(stderr)!;
  const counters = JSON.parse((await howdah(folder, ["job", "counters", "--json", jobId])).stdout);
  return { jobId, counters, folder };
}
