// Where the time in some .cpuprofile files went.
import type { Profiler } from "node:inspector";
import { OWN_CODE } from "../task/profiled.js";

export type TimeKind = "user" | "howdah" | "gc" | "io";

export interface HotFunction {
  name: string;
  /** A path. Empty, with the line 0, for howdah's own functions. */
  file: string;
  /** Where the function starts, from 1. */
  line: number;
  /** Its own, with that of the parts of Node and V8 that it calls. */
  time: number;
}

/** Times are in milliseconds. */
export interface ProfileSummary {
  total: number;
  byKind: Record<TimeKind, number>;
  /** All of them, hottest first. */
  functions: HotFunction[];
}

const IO_MODULE = /^node:(internal\/)?(fs|net|dns|_?tls|_?http|child_process)/;

/** Whose time a frame's is. Node's and V8's functions work for their caller, unless they do I/O. */
export function kindOf({ functionName, url }: Profiler.ProfileNode["callFrame"], caller: TimeKind): TimeKind {
  if (url.startsWith(OWN_CODE)) return "howdah";
  if (isUserCode(url)) return "user";
  if (functionName === "(garbage collector)") return "gc";
  return functionName === "(idle)" || IO_MODULE.test(url) ? "io" : caller;
}

function isUserCode(url: string): boolean {
  return /^(file:|\/)/.test(url);
}

export function summarizeProfiles(profiles: readonly Profiler.Profile[]): ProfileSummary {
  const byKind = { user: 0, howdah: 0, gc: 0, io: 0 };
  const functions = new Map<string, HotFunction>();

  function entryFor(frame: Profiler.ProfileNode["callFrame"]): HotFunction | undefined {
    const { functionName, url, lineNumber } = frame;
    if (!isUserCode(url) && !url.startsWith(OWN_CODE)) return undefined;
    const key = `${functionName} ${url} ${lineNumber}`;
    if (!functions.has(key)) functions.set(key, { name: functionName || "(anonymous)", ...placeOf(frame), time: 0 });
    return functions.get(key);
  }

  for (const profile of profiles) {
    const times = selfTimes(profile);
    const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
    const pending = [
      { node: profile.nodes[0]!, kind: "howdah" as TimeKind, owner: undefined as HotFunction | undefined },
    ];
    for (const { node, ...caller } of pending) {
      const kind = kindOf(node.callFrame, caller.kind);
      const owner = entryFor(node.callFrame) ?? caller.owner;
      const time = times.get(node.id) ?? 0;
      byKind[kind] += time;
      if (owner) owner.time += time;
      for (const child of node.children ?? []) pending.push({ node: nodes.get(child)!, kind, owner });
    }
  }
  const total = byKind.user + byKind.howdah + byKind.gc + byKind.io;
  return { total, byKind, functions: [...functions.values()].sort((a, b) => b.time - a.time) };
}

/** By node ID. A sample stands for the time until the next, and the first delta is the profiler's own start. */
export function selfTimes({ samples = [], timeDeltas = [] }: Profiler.Profile): Map<number, number> {
  const times = new Map<number, number>();
  for (const [i, id] of samples.entries())
    times.set(id, (times.get(id) ?? 0) + Math.max(0, timeDeltas[i + 1] ?? 0) / 1000);
  return times;
}

export function placeOf({ url, lineNumber }: Profiler.ProfileNode["callFrame"]): Pick<HotFunction, "file" | "line"> {
  return isUserCode(url) ? { file: pathOf(url), line: lineNumber + 1 } : { file: "", line: 0 };
}

function pathOf(url: string): string {
  return url.startsWith("file:") ? decodeURIComponent(new URL(url).pathname) : url;
}
