// Shows a long copy on stderr: one live line on a terminal, and otherwise a plain line now and then.
import { setImmediate } from "node:timers/promises";
import { createLogUpdate } from "log-update";
import { formatBytes, formatDuration } from "../base/display.js";
import { printMessage } from "../base/log.js";

const REDRAW_MS = 250;
const LINE_MS = 2000;

export interface CopyProgress {
  /** Passes `chunks` on, and counts them. */
  count(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
  end(): void;
}

/** `total` is 0 if unknown. */
export function showCopyProgress(total: number): CopyProgress {
  const screen = process.stderr.isTTY ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  const start = performance.now();
  let copied = 0;
  const draw = (): void => {
    const line = describe(copied, total, performance.now() - start);
    if (screen) screen(line);
    else printMessage(`${line}\n`);
  };
  const timer = setInterval(draw, screen ? REDRAW_MS : LINE_MS);
  return {
    async *count(chunks) {
      for await (const chunk of chunks) {
        copied += chunk.length;
        yield chunk;
        // Local reads and writes block, and would keep both the timer and Ctrl-C waiting.
        await setImmediate();
      }
    },
    end() {
      clearInterval(timer);
      screen?.clear();
    },
  };
}

function describe(copied: number, total: number, elapsed: number): string {
  const rate = `${formatBytes((copied * 1000) / elapsed)}/s`;
  if (copied === 0 || copied > total) return `Copied ${formatBytes(copied)}, ${rate}`;
  const left = formatDuration(Math.max(1000, (elapsed * (total - copied)) / copied));
  return `Copied ${formatBytes(copied)} of ${formatBytes(total)}, ${rate}, ${left} left`;
}
