// The small pieces that several pages share.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { HistoryState } from "../../history/model.js";
import type { Fetched } from "./fetching.js";
import type { Route } from "./route.js";

interface Parent {
  children: ComponentChildren;
}

export function stateName(state: HistoryState): string {
  return state === "PREP" ? "Preparing" : state.charAt(0) + state.slice(1).toLowerCase();
}

export function StateBadge({ state }: { state: HistoryState }): JSX.Element {
  return (
    <span class="badge" data-state={state}>
      {stateName(state)}
    </span>
  );
}

/** It takes the focus when it appears, so that Tab and screen readers start from the top of the new page. */
export function PageTitle({ text }: { text: string }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = `${text} · howdah`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [text]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {text}
    </h1>
  );
}

export function Card({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: Parent): JSX.Element {
  return <p class="empty">{children}</p>;
}

/** `code` in backticks, as messages and advice write it, is set as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}</>;
}

export function Notice({ text }: { text: string }): JSX.Element {
  return (
    <p class="notice" role="alert">
      <Prose text={text} />
    </p>
  );
}

export function Loaded<T>(props: { from: Fetched<T>; children: (data: T) => ComponentChildren }): JSX.Element {
  const { data, error } = props.from;
  return (
    <>
      {error && <Notice text={error} />}
      {data !== undefined ? props.children(data) : !error && <p class="empty loading">Loading…</p>}
    </>
  );
}

/** Labelled values. Empty ones are left out. */
export function Facts({ of, layout }: { of: Record<string, ComponentChildren>; layout: "line" | "rows" }): JSX.Element {
  return (
    <dl class={`facts ${layout}`}>
      {Object.entries(of).map(
        ([label, value]) =>
          value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A bar that pictures a figure printed beside it. */
export function Meter({ fraction, tone }: { fraction: number; tone: string }): JSX.Element {
  return (
    <span class="meter" aria-hidden="true">
      <span data-tone={tone} style={{ width: `${100 * Math.min(fraction || 0, 1)}%` }} />
    </span>
  );
}

export function Legend({ of }: { of: (readonly [tone: string, label: string])[] }): JSX.Element {
  return (
    <ul class="legend">
      {of.map(([tone, label]) => (
        <li key={tone} data-tone={tone}>
          {label}
        </li>
      ))}
    </ul>
  );
}

/** Edits the route's `q`. The "/" key moves the focus to it. */
export function Search({ label, route }: { label: string; route: Route }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== "/" || event.target === input.current) return;
      event.preventDefault();
      input.current?.select();
    }
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);
  return (
    <label class="search">
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={route.query.q ?? ""}
        onInput={(event) => route.set({ q: event.currentTarget.value, page: undefined })}
      />
      <kbd>/</kbd>
    </label>
  );
}

interface ChoiceProps {
  label: string;
  /** The query parameter that it edits. */
  name: string;
  options: readonly (readonly [value: string, text: string])[];
  route: Route;
}

export function Choice({ label, name, options, route }: ChoiceProps): JSX.Element {
  return (
    <select
      aria-label={label}
      value={route.query[name] ?? options[0]?.[0]}
      onChange={(event) => route.set({ [name]: event.currentTarget.value, page: undefined, zoom: undefined })}
    >
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}
