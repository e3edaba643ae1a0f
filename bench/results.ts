// Judges a row's runs: whether the outputs agree, and how howdah stands against the row's floors and the goal.
import { MB } from "../src/base/display.js";
import { type Digest, digestText } from "./digest.js";
import { CORES } from "./machine.js";
import type { Run, Usage } from "./measure.js";
import type { Row } from "./row.js";

const GOAL_OVER_JVM = 5;
/** With two workers. Each further core adds a worker, with buffers of its own. */
const MEMORY_LIMIT = 512 * MB;

/** A contender's runs, or why it has none. */
export type Outcome = { label: string; runs: Run[] } | { label: string; error: string };

/** The median times of a contender's runs, and their highest peak of memory. */
export interface Measurement extends Usage {
  label: string;
  runs: Run[];
}

export interface Ratio {
  peer: string;
  /** The peer's time over howdah's. */
  times: number;
  wanted: number;
}

export interface RowResult {
  name: string;
  title: string;
  /** What the row's speeds in MB/s are of. */
  bytes?: number;
  measurements: Measurement[];
  floors: Ratio[];
  goals: Ratio[];
  /** Left out when howdah did not run, or ran with more workers than the limit is for. */
  withinMemoryLimit?: boolean;
  /** False when there was one output and nothing to compare it with. */
  compared: boolean;
  /** Failed runs and wrong outputs. A row with any has no ratios. */
  problems: string[];
}

export function judge(row: Row, outcomes: Outcome[], scale: number): RowResult {
  const measurements = outcomes.flatMap((outcome) => ("runs" in outcome ? summarise(outcome.label, outcome.runs) : []));
  const problems = [
    ...outcomes.flatMap((outcome) => ("error" in outcome ? `${outcome.label} failed: ${outcome.error}` : [])),
    ...wrongOutputs(row, measurements, scale),
  ];
  const find = (label: string): Measurement | undefined => measurements.find((each) => each.label === label);
  const howdah = problems.length === 0 ? find("howdah") : undefined;
  const ratio = (peer: Measurement | undefined, wanted: number): Ratio[] =>
    howdah && peer ? [{ peer: peer.label, times: peer.seconds / howdah.seconds, wanted }] : [];
  const [fasterJvm] = ["Hadoop", "Spark"].flatMap((label) => find(label) ?? []).sort((a, b) => a.seconds - b.seconds);
  return {
    name: row.name,
    title: row.title,
    bytes: row.bytes && row.bytes * scale,
    measurements,
    floors: Object.entries(row.floors).flatMap(([label, wanted]) => ratio(find(label), wanted)),
    goals: [...ratio(fasterJvm, GOAL_OVER_JVM), ...ratio(find("DuckDB"), 1)],
    withinMemoryLimit: howdah && CORES <= 2 ? howdah.peakBytes < MEMORY_LIMIT : undefined,
    compared: measurements.length > (row.expected ? 0 : 1),
    problems,
  };
}

export function summarise(label: string, runs: Run[]): Measurement {
  return {
    label,
    seconds: median(runs.map((run) => run.seconds)),
    cpuSeconds: median(runs.map((run) => run.cpuSeconds)),
    peakBytes: Math.max(...runs.map((run) => run.peakBytes)),
    runs,
  };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

function wrongOutputs(row: Row, measurements: Measurement[], scale: number): string[] {
  const outputs = measurements.flatMap(({ label, runs }) => runs.map(({ output }) => ({ label, output })));
  const problems = outputs
    .filter(({ output }) => row.sorted && !output.sorted)
    .map(({ label }) => `${label} wrote lines out of order`);
  if (row.expected) outputs.push({ label: "expected", output: digestText(row.expected(scale)) });
  if (new Set(outputs.map(({ output }) => describe(output))).size > 1) {
    const each = new Set(outputs.map(({ label, output }) => `${label}: ${describe(output)}`));
    problems.push(["The outputs differ", ...each].join("\n"));
  }
  return [...new Set(problems)];
}

function describe({ lines, hash }: Digest): string {
  return `${lines} lines, digest ${hash}`;
}
