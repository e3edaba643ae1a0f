// Shows a running job on stderr: live bars on a terminal, and otherwise a plain line now and then.
import { stripVTControlCharacters, styleText } from "node:util";
import { formatBytes, formatDuration, plural } from "../base/display.js";
import { printMessage, printMessagesWith } from "../base/log.js";
import type { JobStatus, PhaseStatus } from "../runners/job-status.js";
import type { RunningJob } from "../runners/runner.js";

const REDRAW_MS = 200;
const LINE_MS = 2000;
const BAR_WIDTH = 24;

/** Two live displays would draw over each other, so a second job at the same time gets plain lines. */
let terminalInUse = false;

/** Text from a job or its data, made harmless to a terminal. */
export function oneLine(text: string): string {
  return stripVTControlCharacters(text).replace(/\p{Cc}+/gu, " ");
}

/** Returns a function that ends the display. */
export function showProgress(job: RunningJob): () => void {
  const { name, jobId, map, reduce, trackingUrl } = job.status();
  const tasks = `${plural(map.tasks, "map")}, ${plural(reduce.tasks, "reduce")}`;
  printMessage(`Running ${oneLine(name)} as ${jobId}: ${tasks}\n${trackingUrl ? `Follow it at ${trackingUrl}\n` : ""}`);
  return process.stderr.isTTY && !terminalInUse ? showBars(job) : showLines(job);
}

function percent({ progress }: PhaseStatus): string {
  return `${Math.floor(progress * 100)}%`;
}

function showLines(job: RunningJob): () => void {
  let last = "";
  const timer = setInterval(() => {
    const { map, reduce, note } = job.status();
    const line = `map ${percent(map)} reduce ${percent(reduce)}${note ? `  ${oneLine(note)}` : ""}\n`;
    if (line !== last) printMessage(line);
    last = line;
  }, LINE_MS);
  return () => clearInterval(timer);
}

function showBars(job: RunningJob): () => void {
  terminalInUse = true;
  const bars = { map: new Bar("map"), reduce: new Bar("reduce") };
  let stopped = false;
  let finish = (): void => {};
  // A job that ends at once never pays for the library.
  let timer = setTimeout(async () => {
    const screen = (await import("log-update")).createLogUpdate(process.stderr, { showCursor: true });
    if (stopped) return;
    const draw = (): void => screen(frame(job.status(), bars));
    printMessagesWith((text) => screen.persist(text.replace(/\n$/, "")));
    finish = () => screen.clear();
    timer = setInterval(draw, REDRAW_MS);
    draw();
  }, REDRAW_MS);
  return () => {
    stopped = true;
    terminalInUse = false;
    clearInterval(timer);
    printMessagesWith();
    finish();
  };
}

function frame({ map, reduce, note }: JobStatus, bars: { map: Bar; reduce: Bar }): string {
  const lines = [bars.map.draw(map), reduce.tasks > 0 && bars.reduce.draw(reduce), note && `  ${oneLine(note)}`];
  return lines.filter(Boolean).join("\n");
}

class Bar {
  /** When the phase was last seen with nothing done. */
  private startTime = performance.now() - REDRAW_MS;

  constructor(private readonly label: string) {}

  draw(phase: PhaseStatus): string {
    const { progress, completed, tasks } = phase;
    const filled = Math.floor(progress * BAR_WIDTH);
    const style = { stream: process.stderr };
    const bar = styleText("cyan", "█".repeat(filled), style) + styleText("dim", "░".repeat(BAR_WIDTH - filled), style);
    return `  ${this.label.padEnd(7)}${bar} ${percent(phase).padStart(4)}  ${completed}/${tasks}${this.pace(phase)}`;
  }

  private pace({ progress, bytes }: PhaseStatus): string {
    if (progress === 0) this.startTime = performance.now();
    if (progress === 0 || progress === 1) return "";
    const elapsed = performance.now() - this.startTime;
    const rate = bytes ? `  ${formatBytes((bytes * progress * 1000) / elapsed)}/s` : "";
    return `${rate}  ${formatDuration(Math.max(1000, (elapsed * (1 - progress)) / progress))} left`;
  }
}
