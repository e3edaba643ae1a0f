// What a mapper or reducer is, and what it is given.
import type { Configuration } from "../conf/configuration.js";
import type { NamedOutput } from "./named-output.js";

export interface Context<K, V> {
  /** Captures `key` and `value` at once, so both may be changed or reused afterwards. */
  readonly write: (key: K, value: V) => void;
  /** Writes a record of the job's output to `<path>-r-00000` in the output folder. `path` may have folders. */
  writeTo(path: string, key: K, value: V): void;
  /** Writes to one of the job's `outputs`: to `<name>-r-00000`, or to `<path>-r-00000`. */
  writeTo<NK, NV>(output: NamedOutput<NK, NV>, key: NoInfer<NK>, value: NoInfer<NV>, path?: string): void;
  counter(group: string, name: string): { increment(amount?: number): void };
  readonly conf: Configuration;
  readonly attemptId: string;
  /** The file that the current record came from. Only a mapper has one. */
  readonly inputFile: string;
  /** Shows `status` beside the attempt, and counts as progress. */
  setStatus(status: string): void;
  /** Says that a long call is still at work, so that mapreduce.task.timeout does not end it. */
  progress(): void;
  /** The local path of a file or unpacked archive in the distributed cache. */
  cacheFile(name: string): string;
  /** A local folder for this attempt's own temporary files. It is removed however the attempt ends. */
  readonly workFolder: string;
}

/** A promise is awaited before the next call. Any other result is ignored. */
type Outcome = unknown;

export type MapFunction<KI, VI, K, V> = (key: KI, value: VI, context: Context<K, V>) => Outcome;

/** `values` can be read once, and only during the call. */
export type ReduceFunction<K, V, KO, VO> = (key: K, values: Iterable<V>, context: Context<KO, VO>) => Outcome;

/** A mapper with state. Each attempt makes one instance. */
export abstract class Mapper<KI, VI, K, V> {
  setup(_context: Context<K, V>): void | Promise<void> {}
  abstract map(key: KI, value: VI, context: Context<K, V>): void | Promise<void>;
  cleanup(_context: Context<K, V>): void | Promise<void> {}
}

/** A reducer with state. Each attempt makes one instance. */
export abstract class Reducer<K, V, KO = K, VO = V> {
  setup(_context: Context<KO, VO>): void | Promise<void> {}
  abstract reduce(key: K, values: Iterable<V>, context: Context<KO, VO>): void | Promise<void>;
  cleanup(_context: Context<KO, VO>): void | Promise<void> {}
}

export type MapperCode<KI, VI, K, V> = MapFunction<KI, VI, K, V> | (new () => Mapper<KI, VI, K, V>);
export type ReducerCode<K, V, KO, VO> = ReduceFunction<K, V, KO, VO> | (new () => Reducer<K, V, KO, VO>);

export function isMapperClass<KI, VI, K, V>(code: MapperCode<KI, VI, K, V>): code is new () => Mapper<KI, VI, K, V> {
  return code.prototype instanceof Mapper;
}

export function isReducerClass<K, V, KO, VO>(code: ReducerCode<K, V, KO, VO>): code is new () => Reducer<K, V, KO, VO> {
  return code.prototype instanceof Reducer;
}
