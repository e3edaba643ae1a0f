// Gives functions and classes one shape, and calls them under the rules for promises.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { isMapperClass, isReducerClass, type MapperCode, type ReducerCode } from "../model/context.js";
import { type Attempt, isPromise } from "./attempt.js";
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

export function returnedInstead(role: string, outcome: unknown): HowdahError {
  return new HowdahError(
    "BAD_JOB",
    `The ${role} returned ${preview(outcome)}, which would be lost. Its third parameter is the context: ` +
      "call context.write(key, value) for each record, and return nothing.",
  );
}

/** A generator's body would never run, and so the job would succeed with no output. */
function checkCallable(what: string, code: unknown): void {
  if (typeof code !== "function") throw new HowdahError("BAD_JOB", `The ${what} is missing. Add it to the class.`);
  if (!Object.prototype.toString.call(code).includes("Generator")) return;
  throw new HowdahError(
    "BAD_JOB",
    `The ${what} is a generator. Remove the *, and call context.write(key, value) in place of yield.`,
  );
}

/** `mapper(offset, line)` has no context, so whatever it returns was meant as its output. */
function fromFunction<Input>(role: string, code: UserCode<Input>["run"]): UserCode<Input> {
  checkCallable(role, code);
  if (code.length !== 1 && code.length !== 2) return { run: code };
  return {
    run(key, input, context) {
      const outcome = code(key, input, context);
      if (outcome && !isPromise(outcome)) throw returnedInstead(role, outcome);
      return outcome;
    },
  };
}

export function startMapper(code: MapperCode<unknown, unknown, unknown, unknown> | undefined): UserCode<unknown> {
  if (!code) return { run: (key, value, context) => context.write(key, value) };
  if (!isMapperClass(code)) return fromFunction("mapper", code);
  const mapper = new code();
  checkCallable("mapper's method `map`", mapper.map);
  return fromInstance(mapper, (key, value, context) => mapper.map(key, value, context));
}

export function startReducer(
  role: "reducer" | "combiner",
  code: ReducerCode<unknown, unknown, unknown, unknown>,
): UserCode<Iterable<unknown>> {
  if (!isReducerClass(code)) return fromFunction(role, code);
  const reducer = new code();
  checkCallable(`${role}'s method \`reduce\``, reducer.reduce);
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
