// Narrows the suites to the rows and engines named on the command line.
import type { Suite } from "./row.js";

export interface Selection {
  /** Names of rows or of whole suites. All when left out. */
  rows?: string[];
  engines?: string[];
}

export function select(suites: Suite[], { rows, engines }: Selection): Suite[] {
  const wanted = (names: string[] | undefined, name: string): boolean => names?.includes(name) ?? true;
  return suites
    .filter((suite) => rows || !suite.onRequest)
    .map((suite) => ({
      ...suite,
      rows: suite.rows
        .filter((row) => wanted(rows, suite.name) || wanted(rows, row.name))
        .map((row) => ({ ...row, contenders: row.contenders.filter(({ engine }) => wanted(engines, engine.name)) }))
        .filter((row) => row.contenders.length > 0),
    }))
    .filter((suite) => suite.rows.length > 0);
}
