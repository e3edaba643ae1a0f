// Gives functions and classes one shape, and calls them under the rules for promises.
import { isMapperClass, isReducerClass, type MapperCode, type ReducerCode } from "../model/context.js";
import type { Attempt } from "./attempt.js";
import type { TaskContext } from "./context.js";

export interface UserCode<Input> {
  setup?(context: TaskContext): unknown;
  readonly run: (key: unknown, input: Input, context: TaskContext) => unknown;
  cleanup?(context: TaskContext): unknown;
}

interface Lifecycle {
  setup(context: TaskContext): unknown;
  cleanup(context: TaskContext): unknown;
}

function fromInstance<Input>(instance: Lifecycle, run: UserCode<Input>["run"]): UserCode<Input> {
  return { setup: (context) => instance.setup(context), run, cleanup: (context) => instance.cleanup(context) };
}

export function startMapper(code: MapperCode<unknown, unknown, unknown, unknown> | undefined): UserCode<unknown> {
  if (!code) return { run: (key, value, context) => context.write(key, value) };
  if (!isMapperClass(code)) return { run: code };
  const mapper = new code();
  return fromInstance(mapper, (key, value, context) => mapper.map(key, value, context));
}

export function startReducer(code: ReducerCode<unknown, unknown, unknown, unknown>): UserCode<Iterable<unknown>> {
  if (!isReducerClass(code)) return { run: code };
  const reducer = new code();
  return fromInstance(reducer, (key, values, context) => reducer.reduce(key, values, context));
}

/** Runs `body` between the code's `setup` and `cleanup`. As in Hadoop, `cleanup` runs after a failure too. */
export async function withLifecycle<Input>(
  attempt: Attempt,
  code: UserCode<Input>,
  context: TaskContext,
  body: () => Promise<void>,
): Promise<void> {
  await attempt.call(() => code.setup?.(context));
  try {
    await body();
  } catch (error) {
    const first = attempt.fail(error);
    // It may release what the instance holds, but its own failure would only hide the first.
    await (async () => code.cleanup?.(context))().catch(() => {});
    throw first;
  }
  await attempt.call(() => code.cleanup?.(context));
}
