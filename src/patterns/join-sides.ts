// The map side of a join: marks each record with its side, in the key for the order and in the value for the reducer.
import { HowdahError } from "../base/errors.js";
import { jobProperties } from "../conf/properties/job.js";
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

/** One of a job's `inputs`: the side's own mapper, with a context that marks what it writes. */
export function taggedSource(
  { input = textInput(), mapper = (key, value, context) => context.write(key, value) }: Side,
  side: "left" | "right",
): Required<Side> {
  const tagging = taggingContexts(side === "left");
  if (!isMapperClass(mapper)) return { input, mapper: (key, value, context) => mapper(key, value, tagging(context)) };
  const Own = mapper;
  class Tagged extends Mapper<unknown, unknown, unknown, unknown> {
    private readonly own = new Own();
    override setup(context: AnyContext): void | Promise<void> {
      return this.own.setup(tagging(context));
    }
    map(key: unknown, value: unknown, context: AnyContext): void | Promise<void> {
      return this.own.map(key, value, tagging(context));
    }
    override cleanup(context: AnyContext): void | Promise<void> {
      return this.own.cleanup(tagging(context));
    }
  }
  return { input, mapper: Tagged };
}

/** Many records in a row share a context, so only the latest is remembered. */
function taggingContexts(isLeft: boolean): (context: AnyContext) => AnyContext {
  let plain: AnyContext | undefined;
  let tagging: AnyContext;
  return (context) => {
    if (context === plain) return tagging;
    if (context.conf.read(jobProperties.reduces) === 0) {
      throw new HowdahError("BAD_JOB", `A join needs reducers. Set ${jobProperties.reduces.name} to 1 or more.`);
    }
    const write: AnyContext["write"] = isLeft
      ? (key, value) => context.write([key, true], value)
      : (key, value) => context.write([key, false], new RightValue(value));
    plain = context;
    tagging = Object.create(context, { write: { value: write } });
    return tagging;
  };
}
