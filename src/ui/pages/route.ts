// The address after "#" holds all that a page shows, so any view can be bookmarked or sent to someone.
import { useLayoutEffect, useState } from "preact/hooks";

export type Query = Record<string, string | undefined>;

export interface Route {
  path: string[];
  query: Query;
  /** Changes the query, adding no step to the browser's history. Empty values are removed. */
  set(changes: Query): void;
}

export function linkTo(path: readonly string[], query: Query = {}): string {
  const search = String(
    new URLSearchParams(Object.entries(query).filter((pair): pair is [string, string] => !!pair[1])),
  );
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  const { path, query } = parse(hash);
  return {
    path,
    query,
    set(changes) {
      history.replaceState(null, "", linkTo(path, { ...parse(location.hash).query, ...changes }));
      setHash(location.hash);
    },
  };
}

function parse(hash: string): Omit<Route, "set"> {
  const [, path = "", search] = /^#?([^?]*)(.*)/s.exec(hash)!;
  return {
    path: path.split("/").filter(Boolean).map(decoded),
    query: Object.fromEntries(new URLSearchParams(search)),
  };
}

/** A link may have been cut short in the middle of an escape. */
function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
