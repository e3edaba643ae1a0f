// The `values` of a reducer or combiner: one pass over data that may not fit in memory.
import type { ByteReader } from "../base/byte-reader.js";
import { HowdahError } from "../base/errors.js";
import type { DataType } from "../model/types/data-type.js";
import type { Attempt } from "./attempt.js";

export interface ValueSource {
  /** Changes when the source moves on to another key. */
  readonly group: number;
  /** Points `value` at the key's next value; false if there is none. */
  nextValue(): boolean;
  readonly value: ByteReader;
}

export class Values implements IterableIterator<unknown> {
  private readonly group: number;
  private started = false;

  constructor(
    private readonly source: ValueSource,
    private readonly type: DataType<unknown>,
    private readonly attempt: Attempt,
  ) {
    this.group = source.group;
  }

  [Symbol.iterator](): this {
    if (this.started) throw this.attempt.fail(misuse("can be read only once"));
    this.started = true;
    return this;
  }

  /** Without this, a loop over indexes would find no values, and give a wrong result. */
  get length(): never {
    throw new HowdahError(
      "WRONG_TYPE",
      "`values` streams from disk, so it has no length and no indexes. Loop over it with for...of. " +
        "If a group is small, copy it first: [...values].",
    );
  }

  next(): IteratorResult<unknown> {
    const { source } = this;
    try {
      if (source.group !== this.group) throw misuse("cannot be read after its call has finished");
      const done = !source.nextValue();
      return { done, value: done ? undefined : this.type.decode(source.value, true) } as IteratorResult<unknown>;
    } catch (error) {
      throw this.attempt.fail(error);
    }
  }
}

function misuse(problem: string): HowdahError {
  return new HowdahError(
    "VALUES_REUSED",
    `\`values\` ${problem}, because it streams from disk. If a group is small, copy it first: [...values].`,
  );
}
