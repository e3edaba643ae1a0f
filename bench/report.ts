// Writes results as Markdown, in the form that docs/benchmarks.md shows them.
import { formatBytes, MB } from "../src/base/display.js";
import type { Measurement, Ratio, RowResult } from "./results.js";

export interface Report {
  command: string;
  hardware: string;
  versions: string[];
  scale: number;
  suites: { title: string; rows: RowResult[] }[];
}

export function markdown({ command, hardware, versions, scale, suites }: Report): string {
  const sizes = scale === 1 ? "" : ` Inputs are ${scale} times the size that their rows name.`;
  const sections = suites.flatMap(({ title, rows }) => [`### ${title}`, figuresTable(rows), ratiosTable(rows)]);
  const key = "Each cell holds the time from start to exit, then CPU time and peak memory.";
  return `${[`\`${command}\` on ${hardware}.${sizes}`, `${versions.join("; ")}.`, key, ...sections].join("\n\n")}\n`;
}

export function describeUsage({ seconds, cpuSeconds, peakBytes }: Measurement): string {
  return `${formatSeconds(seconds)} (${formatSeconds(cpuSeconds)}, ${formatBytes(peakBytes)})`;
}

function figuresTable(rows: RowResult[]): string {
  const labels = [...new Set(rows.flatMap((row) => row.measurements.map(({ label }) => label)))];
  const cell = (row: RowResult, label: string): string => {
    const measurement = row.measurements.find((each) => each.label === label);
    if (!measurement) return "";
    const speed = row.bytes ? `${(row.bytes / MB / measurement.seconds).toFixed(1)} MB/s: ` : "";
    return speed + describeUsage(measurement);
  };
  return table(
    ["Work", ...labels],
    rows.map((row) => [row.title, ...labels.map((label) => cell(row, label))]),
  );
}

function ratiosTable(rows: RowResult[]): string {
  return table(
    ["Work", "howdah's speed (floor)", "howdah's speed (goal)", "Under 512 MB", "Outputs"],
    rows.map((row) => [
      row.title,
      row.floors.map(describeRatio).join(", "),
      row.goals.map(describeRatio).join(", "),
      memoryVerdict(row),
      outputVerdict(row),
    ]),
  );
}

function describeRatio({ peer, times, wanted }: Ratio): string {
  // Rounded down, so that a near miss never reads as the figure wanted.
  const digits = times < 1 ? 2 : 1;
  const shown = (Math.floor(times * 10 ** digits) / 10 ** digits).toFixed(digits);
  return `${shown}x ${peer} (${wanted}x${times < wanted ? ", **missed**" : ""})`;
}

function memoryVerdict({ withinMemoryLimit }: RowResult): string {
  if (withinMemoryLimit === undefined) return "";
  return withinMemoryLimit ? "yes" : "**no**";
}

function outputVerdict({ problems, compared }: RowResult): string {
  if (problems.length > 0) return `**${problems.map((problem) => problem.split("\n", 1)[0]).join("; ")}**`;
  return compared ? "agree" : "not compared";
}

function formatSeconds(seconds: number): string {
  return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
}

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
