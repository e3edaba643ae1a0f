// A flame graph, callers above. Each function is a button that zooms to it, and the arrow keys move among them.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatDuration, formatPercent } from "../../../base/display.js";
import type { Frame } from "../../views.js";
import type { Route } from "../route.js";

/** Of the graph's width. Anything narrower could not be seen, and zooming brings it out. */
const MIN_SHARE = 0.003;

interface Box {
  frame: Frame;
  /** The place of each ancestor among its siblings, as in "0.2.1". The root's is empty. */
  path: string;
  depth: number;
  left: number;
  width: number;
  parent?: Box;
}

export function FlameGraph({ root, route }: { root: Frame; route: Route }): JSX.Element {
  const zoom = route.query.zoom ?? "";
  const [pointedAt, setPointedAt] = useState<Frame>();
  const boxes = layOut(root, zoom);
  const tabStop = boxes.find(({ path }) => path === zoom) ?? boxes[0];

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }, box: Box): void {
    const level = boxes.filter(({ depth }) => depth === box.depth);
    const targets: Record<string, Box | undefined> = {
      ArrowUp: box.parent,
      ArrowDown: boxes.find(({ parent }) => parent === box),
      ArrowLeft: level[level.indexOf(box) - 1],
      ArrowRight: level[level.indexOf(box) + 1],
      Escape: boxes[0],
    };
    if (!(event.key in targets) || event.altKey) return;
    event.preventDefault();
    if (event.key === "Escape") route.set({ zoom: undefined });
    event.currentTarget.parentElement!.querySelectorAll("button")[boxes.indexOf(targets[event.key] ?? box)]!.focus();
  }

  return (
    <>
      <div class="flame">
        {boxes.map((box) => (
          <button
            key={box.path}
            type="button"
            data-tone={box.frame.kind}
            class={box.depth < tabStop!.depth ? "ancestor" : undefined}
            style={{ gridRow: String(box.depth + 1), marginLeft: `${100 * box.left}%`, width: `${100 * box.width}%` }}
            tabIndex={box === tabStop ? 0 : -1}
            onClick={() => route.set({ zoom: box.path })}
            onKeyDown={(event) => onKeyDown(event, box)}
            onFocus={() => setPointedAt(box.frame)}
            onPointerEnter={() => setPointedAt(box.frame)}
          >
            <span class="name">{box.frame.name}</span>
          </button>
        ))}
      </div>
      <p class="readout" role="status">
        {pointedAt ? describe(pointedAt, root) : "Click a function to zoom to it. By keyboard: arrows, Enter and Esc."}
      </p>
    </>
  );
}

function describe({ name, time, place }: Frame, root: Frame): JSX.Element {
  return (
    <>
      <strong>{name}</strong> ·{" "}
      {[formatDuration(time), formatPercent(time / root.time), place].filter(Boolean).join(" · ")}
    </>
  );
}

/** The zoomed function and its callers take the whole width. Each level comes out from left to right. */
function layOut(root: Frame, zoom: string): Box[] {
  const steps = zoom ? zoom.split(".").map(Number) : [];
  const boxes: Box[] = [{ frame: root, path: "", depth: 0, left: 0, width: 1 }];
  for (const parent of boxes) {
    const { children, time } = parent.frame;
    const zoomed = children[steps[parent.depth] ?? -1];
    let left = parent.left;
    for (const [i, frame] of children.entries()) {
      const width = zoomed ? Number(frame === zoomed) : (parent.width * frame.time) / time;
      const path = parent.path ? `${parent.path}.${i}` : String(i);
      if (width >= MIN_SHARE) boxes.push({ frame, path, depth: parent.depth + 1, left, width, parent });
      left += width;
    }
    // A link to another profile's function leads nowhere from here on.
    if (!zoomed) steps.length = 0;
  }
  return boxes;
}
