// Draws the timeline and answers the pointer and the keyboard. All bars of one colour are one SVG path,
// since an element for each of 20,000 attempts would take the browser seconds.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { AttemptRow } from "../../views.js";
import { type Bar, distance, type Lane, nearest, type Stretch, ticks } from "./timeline-layout.js";

/** In pixels: how far the pointer may be from a bar, and may move in a click. */
const SLACK = 4;
const TICK_SPACING = 70;
const MIN_LANE_HEIGHT = 20;
/** Above and below the rows of a lane that has several, which would otherwise run into the next lane's. */
const LANE_PADDING = 3;

interface ChartProps {
  lanes: Lane[];
  view: Stretch;
  current: Bar | undefined;
  onPoint(bar: Bar | undefined): void;
  onOpen(bar: Bar): void;
  onZoom(stretch: Stretch): void;
}

interface Row {
  bars: Bar[];
  top: number;
  height: number;
}

export function toneOf({ kind, state }: AttemptRow): string {
  return state === "SUCCEEDED" ? kind : state === "LOST" ? "killed" : state.toLowerCase();
}

export function TimelineChart({ lanes, view, current, onPoint, onOpen, onZoom }: ChartProps): JSX.Element {
  const plot = useRef<SVGSVGElement>(null);
  const [width, setWidth] = useState(0);
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry!.contentRect.width));
    observer.observe(plot.current!);
    return () => observer.disconnect();
  }, []);

  const scale = width / (view.end - view.start);
  const xOf = (time: number): number => (time - view.start) * scale;
  const timeAt = (x: number): number => view.start + x / scale;
  const { rows, laneHeights, height } = useMemo(() => stack(lanes), [lanes]);
  const paths = useMemo(() => (width > 0 ? pathsByTone(rows, xOf, width) : []), [rows, view.start, view.end, width]);
  // A running job's bars are made anew at each refresh.
  const isCurrent = (bar: Bar): boolean =>
    bar.attempt.attemptId === current?.attempt.attemptId &&
    bar.start === current.start &&
    bar.worker === current.worker;
  const row = rows.find(({ bars }) => bars.some(isCurrent));
  const bar = row?.bars.find(isCurrent);
  const marks = ticks(view, Math.max(2, width / TICK_SPACING));

  function locate({ clientX, clientY }: PointerEvent): { x: number; hit: Bar | undefined } {
    const box = plot.current!.getBoundingClientRect();
    const x = clientX - box.left;
    const under = rows.find(({ top, height }) => clientY - box.top < top + height) ?? rows.at(-1)!;
    const near = nearest(under.bars, timeAt(x));
    return { x, hit: distance(near, timeAt(x)) * scale <= SLACK ? near : undefined };
  }

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    const { x } = locate(event);
    plot.current!.setPointerCapture(event.pointerId);
    setDrag({ from: x, to: x });
  }

  function onPointerMove(event: PointerEvent): void {
    const { x, hit } = locate(event);
    if (drag) setDrag({ ...drag, to: x });
    else onPoint(hit);
  }

  function onPointerUp(event: PointerEvent): void {
    if (!drag) return;
    const { x, hit } = locate(event);
    setDrag(undefined);
    const [left, right] = [Math.min(drag.from, x), Math.max(drag.from, x)];
    if (right - left > SLACK) onZoom({ start: timeAt(left), end: timeAt(right) });
    else if (hit) onOpen(hit);
  }

  function zoomAround(centre: number, factor: number): void {
    const half = ((view.end - view.start) * factor) / 2;
    const start = Math.max(0, centre - half);
    onZoom({ start, end: start + 2 * half });
  }

  function move(across: number, down: number): void {
    const next =
      !row || !bar
        ? nearest(rows[0]!.bars, view.start)
        : down === 0
          ? (row.bars[row.bars.indexOf(bar) + across] ?? bar)
          : nearest((rows[rows.indexOf(row) + down] ?? row).bars, middleOf(bar));
    onPoint(next);
    requestAnimationFrame(() => plot.current?.querySelector(".current")?.scrollIntoView({ block: "nearest" }));
    if (next.end < view.start || next.start > view.end) zoomAround(middleOf(next), 1);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const zoomBy = (factor: number) => (): void => zoomAround(middleOf(bar ?? view), factor);
    const action = {
      ArrowLeft: () => move(-1, 0),
      ArrowRight: () => move(1, 0),
      ArrowUp: () => move(0, -1),
      ArrowDown: () => move(0, 1),
      Enter: () => bar && onOpen(bar),
      Escape: () => onZoom({ start: 0, end: Infinity }),
      "+": zoomBy(1 / 2),
      "=": zoomBy(1 / 2),
      "-": zoomBy(2),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  return (
    <div class="timeline">
      <div class="axis" aria-hidden="true">
        {marks.map(({ time, label }) => (
          <span key={time} class="tick" style={{ left: `${xOf(time)}px` }}>
            {xOf(time) < width - TICK_SPACING / 2 && label}
          </span>
        ))}
      </div>
      <ul class="lanes" aria-label="Workers">
        {lanes.map(({ worker }, i) => (
          <li key={worker} title={worker} style={{ lineHeight: `${laneHeights[i]}px` }}>
            {worker}
          </li>
        ))}
      </ul>
      <svg
        ref={plot}
        height={height}
        role="application"
        aria-label="Attempts over time"
        tabindex={0}
        class={bar && "pointing"}
        {...{ onPointerDown, onPointerMove, onPointerUp, onKeyDown }}
        onPointerLeave={() => onPoint(undefined)}
        onPointerCancel={() => setDrag(undefined)}
      >
        <path class="grid" d={marks.map(({ time }) => `M${Math.round(xOf(time)) + 0.5} 0V${height}`).join("")} />
        {paths.map(([tone, d]) => (
          <path key={tone} data-tone={tone} d={d} />
        ))}
        {row && bar && <path class="current" d={outline(xOf(bar.start), xOf(bar.end), row)} />}
        {drag && (
          <rect class="drag" x={Math.min(drag.from, drag.to)} width={Math.abs(drag.to - drag.from)} height={height} />
        )}
      </svg>
    </div>
  );
}

function middleOf({ start, end }: Stretch): number {
  return (start + end) / 2;
}

/** The more rows there are, the thinner each is, but every lane keeps room for its name. */
function stack(lanes: readonly Lane[]): { rows: Row[]; laneHeights: number[]; height: number } {
  const rowCount = lanes.reduce((sum, lane) => sum + lane.rows.length, 0);
  const rowHeight = Math.min(Math.max(Math.floor(400 / rowCount), 4), 32);
  const rows: Row[] = [];
  const laneHeights: number[] = [];
  let top = 0;
  for (const lane of lanes) {
    const padding = lane.rows.length > 1 ? LANE_PADDING : 0;
    const height = Math.max(rowHeight, MIN_LANE_HEIGHT / lane.rows.length);
    for (const [i, bars] of lane.rows.entries()) rows.push({ bars, top: top + padding + i * height, height });
    const laneHeight = lane.rows.length * height + 2 * padding;
    laneHeights.push(laneHeight);
    top += laneHeight;
  }
  return { rows, laneHeights, height: top };
}

/** Failures come last, so that nothing is drawn over them. */
function pathsByTone(rows: readonly Row[], xOf: (time: number) => number, width: number): [string, string][] {
  const paths = new Map<string, string>();
  for (const row of rows) {
    const drawnTo = new Map<string, number>();
    for (const { attempt, start, end } of row.bars) {
      const tone = toneOf(attempt);
      const [left, right] = [Math.max(Math.floor(xOf(start)), 0), Math.min(Math.floor(xOf(end)), width)];
      // Out of view, or within pixels that are painted already.
      if (right < left || Math.max(right, left + 1) <= (drawnTo.get(tone) ?? 0)) continue;
      drawnTo.set(tone, Math.max(right, left + 1));
      paths.set(tone, (paths.get(tone) ?? "") + outline(left, right, row));
    }
  }
  return [...paths].sort(([a], [b]) => Number(a === "failed") - Number(b === "failed"));
}

/** A bar is at least a pixel wide, and one with room to spare leaves a gap before the next. */
function outline(left: number, right: number, { top, height }: Row): string {
  const width = right - left > 3 ? right - left - 1 : Math.max(right - left, 1);
  const margin = height / 8;
  return `M${left} ${top + margin}h${width}v${height - 2 * margin}h${-width}z`;
}
