// `defineJoin`: a reduce-side join as an ordinary job. A key's values arrive in input order, and the right input is
// declared first: so its records are held, and the left ones stream past them. A mark of the side in the key would do
// the same, in a fifth more time. join-sides.ts marks the values, and join-pairs.ts pairs them.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { jobProperties } from "../conf/properties/job.js";
import { textOutput } from "../formats/text-output.js";
import type { Context, MapperCode } from "../model/context.js";
import { defineJob, type JobDefinition } from "../model/definition.js";
import type { InputFormat } from "../model/input-format.js";
import type { NamedOutput } from "../model/named-output.js";
import type { OutputFormat } from "../model/output-format.js";
import { type DataType, isDataType } from "../model/types/data-type.js";
import { JOIN_TYPES, type JoinType, pairingReducer } from "./join-pairs.js";
import { eitherSide, leftSource, rightSource, type Side } from "./join-sides.js";

interface JoinSide<KI, VI, K, V> {
  /** Lines of text, keyed by byte offset, if left out. */
  readonly input?: InputFormat<KI, VI>;
  readonly value: DataType<V>;
  /** Writes the key to join on, and a `value`. It may be left out if the input has those types already. */
  readonly mapper?: NoInfer<MapperCode<KI, VI, K, V>>;
}

type RequiredMapper<KI, VI, K, V> = [KI, VI] extends [K, V] ? unknown : { readonly mapper: unknown };
type MissingIn<Type, Types> = Type extends Types ? undefined : never;

interface JoinSpec<Type, K, LK, LV, L, RK, RV, R, KO, VO> {
  readonly name?: string;
  /** Whose records are kept when they have no partner. "inner" if left out. */
  readonly type?: Type;
  readonly key: DataType<K>;
  /** The side that streams: a key may have any number of records here. */
  readonly left: JoinSide<LK, LV, K, L> & NoInfer<RequiredMapper<LK, LV, K, L>>;
  /** The side with few records for each key: those of one key are held in memory. */
  readonly right: JoinSide<RK, RV, K, R> & NoInfer<RequiredMapper<RK, RV, K, R>>;
  /** `key` if left out. */
  readonly outputKey?: DataType<KO>;
  readonly outputValue: DataType<VO>;
  /** Called for each pair, with `undefined` for a missing partner. It may be async. */
  readonly joiner: NoInfer<
    (
      key: K,
      left: L | MissingIn<Type, "right" | "full">,
      right: R | MissingIn<Type, "left" | "full">,
      context: Context<KO, VO>,
    ) => unknown
  >;
  readonly output?: OutputFormat<NoInfer<KO>, NoInfer<VO>>;
  readonly outputs?: readonly NamedOutput[];
  readonly totalOrder?: boolean;
  readonly conf?: JobDefinition["conf"];
}

const FIELDS = "name type key left right outputKey outputValue joiner output outputs totalOrder conf".split(" ");

/** A job with the two inputs "left" and "right". */
export function defineJoin<
  K,
  L,
  R,
  VO,
  KO = K,
  Type extends JoinType = "inner",
  LK = number,
  LV = string,
  RK = number,
  RV = string,
>(
  spec: JoinSpec<Type, K, LK, LV, L, RK, RV, R, KO, VO>,
): JobDefinition<unknown, unknown, unknown, unknown, KO, VO, { left: InputFormat<LK, LV>; right: InputFormat<RK, RV> }>;
export function defineJoin(spec: ErasedSpec): JobDefinition {
  checkJoin(spec);
  const { type = "inner", key, left, right, joiner, output = textOutput(), ...rest } = spec;
  return defineJob<unknown, unknown, unknown, unknown, unknown, unknown, Record<string, Format>>({
    ...rest,
    inputs: { right: rightSource(right), left: leftSource(left) },
    key,
    output: withReducers(output),
    value: eitherSide(left.value, right.value),
    reducer: pairingReducer(type, joiner),
  });
}

/** With no reducers, the output would be the two sides, unjoined. `prepare` runs before the job starts. */
function withReducers(output: OutputFormat): OutputFormat {
  const prepare: OutputFormat["prepare"] = (context) => {
    const { reduces } = jobProperties;
    if (context.conf.read(reduces) > 0) return output.prepare(context);
    throw new HowdahError("BAD_JOB", `A join needs reducers. Set ${reduces.name} to 1 or more.`);
  };
  return Object.create(output, { prepare: { value: prepare } });
}

type Format = InputFormat<unknown, unknown>;
type ErasedSpec = JoinSpec<JoinType, unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown>;

/** For JavaScript users. `defineJob` checks the fields that it is handed as they are. */
function checkJoin(spec: ErasedSpec): void {
  const refuse = (problem: string): never => {
    throw new HowdahError("BAD_JOB", `defineJoin: ${problem}.`);
  };
  const demand = (field: string, value: unknown, accepted: boolean, expected: string): void => {
    if (!accepted) refuse(`\`${field}\` must be ${expected}, but is ${preview(value)}`);
  };
  const demandKnown = (object: object, known: readonly string[]): void => {
    const stray = Object.keys(object).find((field) => !known.includes(field));
    if (stray) refuse(`\`${stray}\` is not one of ${known.join(", ")}`);
  };
  const { type = "inner", key, left, right, outputValue, joiner } = spec;
  demandKnown(spec, FIELDS);
  demand("type", type, JOIN_TYPES.includes(type), `one of ${JOIN_TYPES.join(", ")}`);
  demand("joiner", joiner, typeof joiner === "function", "a function");
  const types = { key, outputValue, "left.value": left?.value, "right.value": right?.value };
  for (const [field, value] of Object.entries(types)) demand(field, value, isDataType(value), "a type such as t.text");
  for (const side of [left, right] satisfies Side[]) {
    demandKnown(side, ["input", "value", "mapper"]);
    demand("mapper", side.mapper, ["function", "undefined"].includes(typeof side.mapper), "a function or a class");
  }
}
