// Records a CPU profile of this thread, in which the job's functions have their TypeScript files and lines.
import type { Profiler, Runtime } from "node:inspector";
import { Session } from "node:inspector/promises";
import { findSourceMap, type SourceMap } from "node:module";
import { basename, dirname } from "node:path";
import { OWN_CODE } from "./profiled.js";

/** Gives the text of a .cpuprofile too. `work` must not reject. */
export async function withProfile<T>(work: () => Promise<T>): Promise<T & { profile: string }> {
  const session = new Session();
  session.connect();
  try {
    await session.post("Profiler.enable");
    await session.post("Profiler.start");
    const outcome = await work();
    const { profile } = await session.post("Profiler.stop");
    return { ...outcome, profile: JSON.stringify({ ...profile, nodes: profile.nodes.map(inSources) }) };
  } finally {
    session.disconnect();
  }
}

function inSources(node: Profiler.ProfileNode): Profiler.ProfileNode {
  const { callFrame, positionTicks } = node;
  const { url } = callFrame;
  if (!/^(file:|\/)/.test(url)) return node;
  const map = findSourceMap(url);
  if (!map) {
    const isOwn = url.startsWith(`${dirname(import.meta.url)}/`) || url.includes("/node_modules/");
    return isOwn ? { ...node, callFrame: { ...callFrame, url: OWN_CODE + basename(url) } } : node;
  }
  // A tick has a line, counted from 1, and no column.
  const sourceLine = (line: number): number =>
    inSource(map, { ...callFrame, lineNumber: line - 1, columnNumber: 1e6 }).lineNumber + 1;
  const ticks = positionTicks?.map(({ line, ticks }) => ({ line: sourceLine(line), ticks }));
  return { ...node, callFrame: inSource(map, callFrame), positionTicks: ticks };
}

function inSource(map: SourceMap, frame: Runtime.CallFrame): Runtime.CallFrame {
  const entry = map.findEntry(frame.lineNumber, frame.columnNumber);
  if (!("originalSource" in entry)) return frame;
  return { ...frame, url: entry.originalSource, lineNumber: entry.originalLine, columnNumber: entry.originalColumn };
}
