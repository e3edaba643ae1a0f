// Fetches the server's data, and keeps it fresh while it can still change.
import { useEffect, useState } from "preact/hooks";

const REFRESH_MS = 1000;
/** A slow answer is asked for less often, so that watching a job takes little from it. */
const REST_PER_WORK = 8;
const MAX_REST_MS = 10_000;
const UNREACHABLE = "The server does not answer. If `howdah ui` has stopped, start it again.";

/** Both are set when a refresh fails. */
export interface Fetched<T> {
  data?: T;
  error?: string;
}

export function apiUrl(...path: string[]): string {
  return `api/${path.map(encodeURIComponent).join("/")}`;
}

export function useFetched<T>(url: string, isLive: (data: T) => boolean = () => false): Fetched<T> {
  const [fetched, setFetched] = useState<Fetched<T> & { url?: string }>({});
  const isSettled = fetched.url === url && fetched.data !== undefined && !fetched.error && !isLive(fetched.data);

  useEffect(() => {
    if (isSettled) return;
    let isWanted = true;
    let timer: number | undefined;

    async function refresh(): Promise<void> {
      const start = performance.now();
      const answer = await ask<T>(url);
      if (!isWanted) return;
      setFetched((last) => ({ url, data: last.url === url ? last.data : undefined, ...answer }));
      const rest = Math.min(Math.max(REFRESH_MS, REST_PER_WORK * (performance.now() - start)), MAX_REST_MS);
      // A hidden tab gets no animation frames, and so asks for nothing.
      timer = window.setTimeout(() => requestAnimationFrame(() => isWanted && refresh()), rest);
    }

    refresh();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [url, isSettled]);

  return fetched.url === url ? fetched : {};
}

async function ask<T>(url: string): Promise<Fetched<T>> {
  try {
    const response = await fetch(url);
    return response.ok ? { data: await response.json() } : { error: await response.text() };
  } catch {
    return { error: UNREACHABLE };
  }
}
