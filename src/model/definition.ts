// `defineJob`: the one way to say what a job does.
import { checkSpec } from "./check-spec.js";
import type { MapperCode, ReducerCode } from "./context.js";
import type { InputFormat } from "./input-format.js";
import type { NamedOutput } from "./named-output.js";
import { recordOrigin } from "./origin.js";
import type { OutputFormat } from "./output-format.js";
import type { DataType } from "./types/data-type.js";

type KeyOf<Format> = Format extends InputFormat<infer K, unknown> ? K : never;
type ValueOf<Format> = Format extends InputFormat<unknown, infer V> ? V : never;

/** Reads `KI` and `VI`, shuffles `K` and `V`, and writes `KO` and `VO`. */
export interface JobSpec<KI, VI, K, V, KO, VO, Formats> {
  /** The file's name if left out. */
  readonly name?: string;
  /** Lines of text, keyed by byte offset, if left out. */
  readonly input?: InputFormat<KI, VI>;
  /** In place of `input` and `mapper`: several kinds of input, each with its own. Paths are then given by name. */
  readonly inputs?: {
    readonly [Name in keyof Formats]: {
      readonly input: Formats[Name];
      readonly mapper: NoInfer<MapperCode<KeyOf<Formats[Name]>, ValueOf<Formats[Name]>, K, V>>;
    };
  };
  /** Lines of key, tab and value if left out. */
  readonly output?: OutputFormat<NoInfer<KO>, NoInfer<VO>>;
  /** Further outputs, for `context.writeTo`. */
  readonly outputs?: readonly NamedOutput[];
  readonly key: DataType<K>;
  readonly value: DataType<V>;
  /** `key` if left out. */
  readonly outputKey?: DataType<KO>;
  /** `value` if left out. */
  readonly outputValue?: DataType<VO>;
  readonly mapper?: NoInfer<MapperCode<KI, VI, K, V>>;
  /** A synchronous reducer that keeps its key and types. It runs zero or more times, on some of a key's values. */
  readonly combiner?: NoInfer<ReducerCode<K, V, K, V>>;
  readonly reducer?: NoInfer<ReducerCode<K, V, KO, VO>>;
  /** Chooses the reducer, from 0 to `count - 1`. */
  readonly partitioner?: NoInfer<(key: K, value: V, count: number) => number>;
  /** Partitions and groups on this many leading fields of a tuple key. The rest only order the values. */
  readonly groupBy?: number;
  /** An order that the key's type cannot express. */
  readonly sortComparator?: NoInfer<(a: K, b: K) => number>;
  /** Returns 0 for neighbouring keys that belong to one call of the reducer. */
  readonly groupingComparator?: NoInfer<(a: K, b: K) => number>;
  /** Samples the keys, so that the parts in sequence are one sorted file. */
  readonly totalOrder?: boolean;
  /** Properties that the job sets. The command line overrides them. */
  readonly conf?: Readonly<Record<string, string | number | boolean>>;
}

/** A mapper or reducer may be left out only where passing records through unchanged fits the types. */
type RequiredSteps<KI, VI, K, V, KO, VO> = ([KI, VI] extends [K, V]
  ? unknown
  : { readonly mapper: unknown } | { readonly inputs: unknown }) &
  ([K, V] extends [KO, VO] ? unknown : { readonly reducer: unknown });

declare const recordTypes: unique symbol;

/** A definition as the engine sees it, with its record types erased. */
export interface JobDefinition<
  KI = unknown,
  VI = unknown,
  K = unknown,
  V = unknown,
  KO = unknown,
  VO = unknown,
  Formats = unknown,
> extends JobSpec<unknown, unknown, unknown, unknown, unknown, unknown, Record<string, InputFormat<unknown, unknown>>> {
  readonly outputKey: DataType<KO>;
  readonly outputValue: DataType<VO>;
  /** For the compiler alone. */
  readonly [recordTypes]?: { input: [KI, VI]; inputs: Formats; shuffle: [K, V]; output: [KO, VO] };
}

export function defineJob<K, V, KI = number, VI = string, KO = K, VO = V, Formats = unknown>(
  spec: JobSpec<KI, VI, K, V, KO, VO, Formats> & NoInfer<RequiredSteps<KI, VI, K, V, KO, VO>>,
): JobDefinition<KI, VI, K, V, KO, VO, Formats> {
  const definition = Object.freeze({
    ...spec,
    outputKey: spec?.outputKey ?? spec?.key,
    outputValue: spec?.outputValue ?? spec?.value,
  }) as JobDefinition<KI, VI, K, V, KO, VO, Formats>;
  checkSpec(definition);
  recordOrigin(definition);
  return definition;
}
