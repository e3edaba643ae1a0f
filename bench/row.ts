// What the benchmark is made of. A suite (suites/) is a table of rows, a row is one piece of work, and a
// contender is one engine's (engines/) way to do it: a command that the harness runs, measures and checks.
import type { Dataset } from "./data/dataset.js";

export interface Suite {
  /** Selects all its rows on the command line. */
  name: string;
  title: string;
  rows: Row[];
  /** Runs only if it or one of its rows is named. */
  onRequest?: boolean;
}

export interface Row {
  name: string;
  title: string;
  /** All must write the same lines. One that is shared between rows runs only once. */
  contenders: Contender[];
  /** How many times faster howdah must be than each contender, by label. */
  floors: Record<string, number>;
  /** The size of the work at scale 1, for a row whose times are also shown in MB/s. */
  bytes?: number;
  /** The output's files, in name order, must be in byte order. */
  sorted?: boolean;
  /** The right output, for a row with no peer to agree with. */
  expected?(scale: number): string;
}

export interface Contender {
  engine: Engine;
  /** Tells apart two contenders of one engine in a row. The engine's label when left out. */
  label?: string;
  inputs: Dataset[];
  /** The program and its arguments. Fetching and compiling belong here, where they are not timed. */
  command(paths: Paths): Promise<string[]>;
  /** If only a part of the command counts: the file in `scratch` to which it writes that part's seconds. */
  secondsFile?: string;
  /** Brings the output to `paths.output` after the timed command, if that left it elsewhere. */
  collect?(paths: Paths): Promise<void>;
}

export interface Engine {
  /** Selects it on the command line. */
  name: string;
  label: string;
  version(): Promise<string>;
}

export interface Paths {
  /** The folder of each input. */
  inputs: string[];
  /** Does not exist yet. The command makes a file there, or a folder of parts. */
  output: string;
  /** An empty folder, which is also the command's working directory and TMPDIR. */
  scratch: string;
}

export function labelOf(contender: Contender): string {
  return contender.label ?? contender.engine.label;
}
