// The timeline's card: its legend, its zoom, and a line about the attempt that is pointed at.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { formatBytes, plural } from "../../../base/display.js";
import { isOver } from "../../../history/model.js";
import { Card, Empty, Legend, stateName } from "../parts.js";
import { attemptName, formatTimeTaken } from "../text.js";
import { linkToAttempt, type TabProps } from "./tab.js";
import { TimelineChart, toneOf } from "./timeline-chart.js";
import { type Bar, layOut, type Stretch } from "./timeline-layout.js";

const TONES = [
  ["map", "Map"],
  ["reduce", "Reduce"],
  ["running", "Running"],
  ["failed", "Failed"],
  ["killed", "Killed or lost"],
] as const;

export function Timeline({ job, route }: TabProps): JSX.Element {
  const { lanes, length } = useMemo(() => layOut(job, Date.now()), [job.attempts]);
  const tones = useMemo(() => new Set(job.attempts.map(toneOf)), [job.attempts]);
  const [current, setCurrent] = useState<Bar>();
  if (lanes.length === 0) {
    return (
      <Card title="Timeline">
        <Empty>{isOver(job.state) ? "No attempt was started." : "No attempt has started yet."}</Empty>
      </Card>
    );
  }

  const [from = 0, to = 0] = route.query.zoom?.split("-").map(Number) ?? [];
  const isZoomed = from < Math.min(to, length);
  const view = isZoomed ? { start: from, end: Math.min(to, length) } : { start: 0, end: length };

  function zoomTo(stretch: Stretch): void {
    const start = Math.max(0, Math.floor(stretch.start));
    const end = Math.min(length, Math.ceil(stretch.end));
    route.set({ zoom: end - start < length ? `${start}-${end}` : undefined });
  }

  const aside = (
    <>
      {isZoomed && (
        <button type="button" onClick={() => route.set({ zoom: undefined })}>
          Reset zoom
        </button>
      )}
      <Legend of={TONES.filter(([tone]) => tones.has(tone))} />
    </>
  );
  return (
    <Card title="Timeline" aside={aside}>
      <TimelineChart
        lanes={lanes}
        view={view}
        current={current}
        onPoint={setCurrent}
        onZoom={zoomTo}
        onOpen={({ attempt }) => location.assign(linkToAttempt(job, attempt.attemptId))}
      />
      <p class="readout" role="status">
        {current
          ? describe(current)
          : "Click an attempt to open it, or drag to zoom. By keyboard: arrows, Enter, + and −."}
      </p>
    </Card>
  );
}

function describe({ attempt, worker }: Bar): JSX.Element {
  const { attemptId, state, records, bytes } = attempt;
  const read = records === undefined ? [] : [plural(records, "record"), formatBytes(bytes!)];
  return (
    <>
      <strong>{attemptName(attemptId)}</strong> ·{" "}
      {[stateName(state), worker, formatTimeTaken(attempt), ...read].join(" · ")}
    </>
  );
}
