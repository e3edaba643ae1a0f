// A combiner that does in one call what many spills and merges could do to a key's values.
import { type Context, Reducer, type ReducerCode } from "../../model/context.js";
import type { TaskContext } from "../../task/context.js";
import { startReducer } from "../../task/user-code.js";
import { copyOf } from "../held-input.js";

type AnyContext = Context<unknown, unknown>;
type AnyReducer = ReducerCode<unknown, unknown, unknown, unknown>;

/** Combines stretches of 1, 2, 4... values, and then their results together with the last value, which it left out. */
export function repeated(combiner: AnyReducer): AnyReducer {
  return class extends Reducer<unknown, unknown> {
    private readonly code = startReducer("combiner", combiner);

    override setup(context: AnyContext): void {
      this.code.setup?.(context as TaskContext);
    }

    reduce(key: unknown, values: Iterable<unknown>, context: AnyContext): void {
      const all = [...values];
      const last = all.pop();
      const results: unknown[] = [];
      const write = (_key: unknown, value: unknown): void => void results.push(copyOf(value));
      const keeping = Object.create(context, { write: { value: write } });
      for (let start = 0; start < all.length; start = 2 * start + 1) {
        this.code.run(copyOf(key), all.slice(start, 2 * start + 1).values(), keeping);
      }
      this.code.run(key, [...results, last].values(), context as TaskContext);
    }

    override cleanup(context: AnyContext): void {
      this.code.cleanup?.(context as TaskContext);
    }
  };
}
