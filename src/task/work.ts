// What a runner gives an attempt, and what it gets back. All of it can cross threads.
import type { CounterValues } from "../model/counters.js";
import type { InputSplit } from "../model/input-format.js";
import type { KeyRange } from "../shuffle/key-range.js";
import type { Run, Segment } from "../shuffle/run.js";

export interface MapSplit extends InputSplit {
  /** Which of the definition's `inputs` reads it, if there are several. */
  readonly source?: string;
}

export interface MapWork {
  readonly kind: "map";
  /** More than one if small files are packed. */
  readonly splits: readonly MapSplit[];
  /** Only samples the splits' keys, to choose the cut points of a total order. */
  readonly sample?: boolean;
}

export interface Piece {
  readonly range: KeyRange;
  readonly index: number;
  /** In shared memory: the index of the piece that may append to the output. The runner advances it. */
  readonly turn: Int32Array;
}

export interface ReduceWork {
  readonly kind: "reduce";
  /** In input order, which becomes the order of the values of equal keys. */
  readonly segments: readonly Segment[];
  /** Given when several threads share the partition, and with it the attempt's output folder. */
  readonly piece?: Piece;
}

/** The runner owns both folders. The attempt creates them if it needs them. */
export interface AttemptSpec {
  readonly attemptId: string;
  readonly work: MapWork | ReduceWork;
  readonly scratchFolder: string;
  /** Local even if the job's output is not: the runner moves the files on. */
  readonly outputFolder: string;
}

export interface HotKey {
  /** As text output would print it, cut short if it is long. */
  readonly key: string;
  readonly records: number;
}

export interface AttemptResult {
  readonly counters: CounterValues;
  /** The files in the output folder, as relative paths. */
  readonly files: readonly string[];
  /** A map's output, in the order in which it was written. */
  readonly runs: readonly Run[];
  /** A reduce's largest groups, largest first. */
  readonly hotKeys: readonly HotKey[];
  /** All that a sample gives. */
  readonly cutPoints?: string;
}
