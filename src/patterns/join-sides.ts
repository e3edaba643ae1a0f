// The map side of a join: marks each record with its side, for the reducer.
import { textInput } from "../formats/text-input.js";
import { type Context, isMapperClass, Mapper, type MapperCode } from "../model/context.js";
import type { InputFormat } from "../model/input-format.js";
import type { DataType } from "../model/types/data-type.js";
import { t } from "../model/types/t.js";

type AnyContext = Context<unknown, unknown>;
type AnyMapper = MapperCode<unknown, unknown, unknown, unknown>;

export interface Side {
  readonly input?: InputFormat<unknown, unknown>;
  readonly mapper?: AnyMapper;
}

/** A value of the right side. Those of the left, which are many, go unwrapped. */
export class RightValue {
  /** `bytes` is its encoded size, once it has been decoded. */
  constructor(
    readonly value: unknown,
    readonly bytes = 0,
  ) {}
}

/** One byte for the side, then the side's own encoding. To anything but the join, that is just bytes. */
export function eitherSide(left: DataType<unknown>, right: DataType<unknown>): DataType<unknown> {
  return {
    ...t.bytes,
    name: `${left.name} or ${right.name}`,
    encode(value, out, last) {
      const isRight = value instanceof RightValue;
      out.byte(isRight ? 1 : 0);
      if (isRight) right.encode(value.value, out, last);
      else left.encode(value, out, last);
    },
    decode(input, last) {
      const bytes = input.end - input.position;
      return input.byte() === 0 ? left.decode(input, last) : new RightValue(right.decode(input, last), bytes);
    },
  };
}

const identity: AnyMapper = (key, value, context) => context.write(key, value);

export function leftSource({ input = textInput(), mapper = identity }: Side): Required<Side> {
  return { input, mapper };
}

/** The side's own mapper, with a context that marks what it writes. */
export function rightSource({ input = textInput(), mapper = identity }: Side): Required<Side> {
  if (!isMapperClass(mapper)) return { input, mapper: (key, value, context) => mapper(key, value, marking(context)) };
  const Own = mapper;
  class Marking extends Mapper<unknown, unknown, unknown, unknown> {
    private readonly own = new Own();
    override setup(context: AnyContext): void | Promise<void> {
      return this.own.setup(marking(context));
    }
    map(key: unknown, value: unknown, context: AnyContext): void | Promise<void> {
      return this.own.map(key, value, marking(context));
    }
    override cleanup(context: AnyContext): void | Promise<void> {
      return this.own.cleanup(marking(context));
    }
  }
  return { input, mapper: Marking };
}

const markingContexts = new WeakMap<AnyContext, AnyContext>();

function marking(context: AnyContext): AnyContext {
  const known = markingContexts.get(context);
  if (known) return known;
  const write: AnyContext["write"] = (key, value) => context.write(key, new RightValue(value));
  const made: AnyContext = Object.create(context, { write: { value: write } });
  markingContexts.set(context, made);
  return made;
}
