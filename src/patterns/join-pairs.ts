// The reduce side of a join: pairs each left record of a key with each right one.
import { MB } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { patternProperties } from "../conf/properties/patterns.js";
import { type Context, Reducer } from "../model/context.js";
import { isPromise } from "../task/attempt.js";
import { RightValue } from "./join-sides.js";

export const JOIN_TYPES = ["inner", "left", "right", "full"] as const;
export type JoinType = (typeof JOIN_TYPES)[number];

type AnyContext = Context<unknown, unknown>;
type Joiner = (key: unknown, left: unknown, right: unknown, context: AnyContext) => unknown;

/** About what a held value costs beyond its bytes. */
const VALUE_OVERHEAD = 64;
const NO_PARTNER = [undefined];

export function pairingReducer(type: JoinType, joiner: Joiner): new () => Reducer<unknown, unknown> {
  const keepsLeft = type === "left" || type === "full";
  const keepsRight = type === "right" || type === "full";

  return class extends Reducer<unknown, unknown> {
    private maxHeldBytes = 0;

    override setup(context: AnyContext): void {
      this.maxHeldBytes = context.conf.read(patternProperties.heldMegabytes) * MB;
    }

    reduce(key: unknown, values: Iterable<unknown>, context: AnyContext): void | Promise<void> {
      const records = values[Symbol.iterator]();
      const rights: unknown[] = [];
      let next = records.next();
      for (let bytes = 0; next.value instanceof RightValue; next = records.next()) {
        bytes += next.value.bytes + VALUE_OVERHEAD;
        if (bytes > this.maxHeldBytes) throw tooManyHeld(rights.length, this.maxHeldBytes);
        rights.push(next.value.value);
      }
      if (next.done ? !keepsRight : rights.length === 0 && !keepsLeft) return undefined;

      // With no left records, `next.value` is undefined, and the right ones are paired once with that.
      const pairs = new Pairs(next.value, records, rights.length > 0 ? rights : NO_PARTNER);
      const joinUntilPromise = (): PromiseLike<unknown> | undefined => {
        while (pairs.next()) {
          const outcome = joiner(key, pairs.left, pairs.right, context);
          if (isPromise(outcome)) return outcome;
        }
        return undefined;
      };
      const pending = joinUntilPromise();
      return pending && awaitEach(pending, joinUntilPromise);
    }
  };
}

async function awaitEach(first: PromiseLike<unknown>, next: () => PromiseLike<unknown> | undefined): Promise<void> {
  for (let pending: PromiseLike<unknown> | undefined = first; pending; pending = next()) await pending;
}

/** A cursor over the product of the streamed left values and the held right ones. */
class Pairs {
  right: unknown;
  private index = 0;

  constructor(
    public left: unknown,
    private readonly laterLefts: Iterator<unknown>,
    private readonly rights: readonly unknown[],
  ) {}

  next(): boolean {
    if (this.index === this.rights.length) {
      const { done, value } = this.laterLefts.next();
      if (done) return false;
      if (value instanceof RightValue) throw new Error("A join's right record came after a left one.");
      this.left = value;
      this.index = 0;
    }
    this.right = this.rights[this.index++];
    return true;
  }
}

function tooManyHeld(count: number, limit: number): HowdahError {
  return new HowdahError(
    "JOIN_SIDE_TOO_LARGE",
    `A join holds the right side's records of one key in memory, and this key has more than the ${count} that fit in ` +
      `${limit / MB} MB. Make the side with many records for a key the left one, have the right mapper write less, ` +
      `or raise ${patternProperties.heldMegabytes.name}.`,
  );
}
