// Brings any number of segments down to as many as one merge can read at once.
// Only neighbours are merged, so that equal keys stay in input order.
import { rmSync } from "node:fs";
import type { KeyOrder } from "./cursor.js";
import { merge } from "./merge.js";
import { type RunStore, type Segment, segmentsOf } from "./run.js";
import { RunCursor } from "./run-cursor.js";
import { RunWriter } from "./run-writer.js";

export interface MergeSettings {
  /** The most segments to read at once. */
  readonly factor: number;
  /** The most memory for their blocks, of which each holds two, except that two segments always fit. */
  readonly bytes: number;
  readonly order: KeyOrder | undefined;
}

/** How many of `segments` one merge can read, even if they are those with the largest blocks. */
function mergeWidth(segments: readonly Segment[], { factor, bytes }: MergeSettings): number {
  const blocks = segments.map(({ largestBlock }) => largestBlock).sort((a, b) => b - a);
  let needed = 0;
  const fitting = blocks.findIndex((block) => {
    needed += 2 * block;
    return needed > bytes;
  });
  return fitting < 0 ? factor : Math.max(2, Math.min(fitting, factor));
}

export function mergeDown(
  inputs: readonly Segment[],
  settings: MergeSettings,
  store: RunStore,
): { segments: readonly Segment[]; spilledRecords: number } {
  const given = new Set(inputs);
  let spilledRecords = 0;

  function mergeToDisk(group: readonly Segment[]): Segment[] {
    const writer = new RunWriter(store);
    const records = merge(
      group.map((segment) => new RunCursor(segment, store)),
      settings.order,
    );
    try {
      writer.writeAll(records);
      writer.endPartition();
      spilledRecords += writer.records;
      return segmentsOf([writer.finish()], 0);
    } finally {
      records.close();
      writer.close();
      for (const segment of group) if (!given.has(segment)) rmSync(segment.path, { force: true });
    }
  }

  const width = mergeWidth(inputs, settings);
  let segments = inputs;
  while (segments.length > width) {
    // A pass stops as soon as the rest fit, so that few records are written twice.
    const merged: Segment[] = [];
    let start = 0;
    for (let excess = segments.length - width; excess > 0 && start < segments.length - 1; ) {
      const group = segments.slice(start, start + Math.min(width, excess + 1));
      merged.push(...mergeToDisk(group));
      start += group.length;
      excess -= group.length - 1;
    }
    segments = merged.concat(segments.slice(start));
  }
  return { segments, spilledRecords };
}
