// Merges CPU profiles into one tree of calls, for a flame graph.
import type { Profiler } from "node:inspector";
import { kindOf, placeOf, selfTimes, summarizeProfiles, type TimeKind } from "../history/profile-summary.js";
import type { Frame, ProfileView } from "./views.js";

const HOTTEST = 10;

/** `texts` are the .cpuprofile files, by attempt ID. */
export function profileView(texts: ReadonlyMap<string, string>): ProfileView {
  const profiles: Profiler.Profile[] = [];
  const trees: Frame[] = [];
  const unreadable: string[] = [];
  for (const [attemptId, text] of texts) {
    try {
      const profile = JSON.parse(text);
      trees.push(treeOf(profile));
      profiles.push(profile);
    } catch {
      unreadable.push(attemptId);
    }
  }
  const { functions, ...summary } = summarizeProfiles(profiles);
  const children = merged(trees.flatMap((tree) => tree.children));
  const flame: Frame = { name: "all", place: "", kind: "howdah", time: summary.total, children };
  return { ...summary, functions: functions.slice(0, HOTTEST), flame, unreadable };
}

function treeOf(profile: Profiler.Profile): Frame {
  const times = selfTimes(profile);
  const unvisited = new Map(profile.nodes.map((node) => [node.id, node]));

  function frameOf(id: number, caller: TimeKind): Frame {
    const { callFrame, children: childIds = [] } = unvisited.get(id)!;
    // So a file in which a node has two parents, or is its own ancestor, throws.
    unvisited.delete(id);
    const kind = kindOf(callFrame, caller);
    const { file, line } = placeOf(callFrame);
    const children = childIds.map((child) => frameOf(child, kind));
    const time = children.reduce((sum, child) => sum + child.time, times.get(id) ?? 0);
    return { name: callFrame.functionName || "(anonymous)", place: file && `${file}:${line}`, kind, time, children };
  }

  return frameOf(profile.nodes[0]!.id, "howdah");
}

/** Joins the frames of the same function, at every level. */
function merged(frames: readonly Frame[]): Frame[] {
  const byFunction = new Map<string, Frame>();
  for (const frame of frames) {
    const key = `${frame.name} ${frame.place} ${frame.kind}`;
    const joined = byFunction.get(key) ?? { ...frame, time: 0, children: [] };
    byFunction.set(key, joined);
    joined.time += frame.time;
    joined.children.push(...frame.children);
  }
  return [...byFunction.values()]
    .filter(({ time }) => time > 0)
    .map((frame) => ({ ...frame, children: merged(frame.children) }))
    .sort((a, b) => b.time - a.time);
}
