// How a job's keys are encoded, ordered, grouped and spread over the reducers.
import { ByteReader } from "../base/byte-reader.js";
import type { Memory } from "../base/bytes.js";
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import type { JobDefinition } from "../model/definition.js";
import { hashFields } from "../model/types/composites.js";
import { type DataType, isTuple } from "../model/types/data-type.js";
import { asKeyType } from "../model/types/t.js";
import type { KeyOrder } from "../shuffle/cursor.js";
import { rangePartitioner } from "./cut-points.js";
import type { Grouping } from "./groups.js";

export class Keys {
  readonly type: DataType<unknown>;
  /** Undefined when keys sort by their bytes. */
  readonly order: KeyOrder | undefined;
  readonly grouping: Grouping;
  /** The job's own partitioner, checked. Without one, `partitionOf` decides from the key's bytes. */
  readonly userPartition: ((key: unknown, value: unknown) => number) | undefined;
  private readonly reader = new ByteReader();
  private readonly hash: (key: ByteReader) => number;
  private readonly rangeOf: Keys["partitionOf"] | undefined;

  /** `cutPoints` are a total order's. Only `partitionOf` needs them. */
  constructor(
    { key, groupBy, sortComparator, groupingComparator, partitioner }: JobDefinition,
    readonly partitions: number,
    cutPoints?: string,
  ) {
    const type = asKeyType(key);
    const grouped = isTuple(type) && groupBy !== undefined && groupBy < type.fields.length;
    this.type = type;
    this.hash = grouped ? (input) => hashFields(type.fields, groupBy, input, true) : (input) => type.hash(input, true);
    this.order = sortComparator && this.orderBy(sortComparator, "sortComparator");
    this.grouping = grouped
      ? { prefixEnd: ({ memory, keyStart, valueStart }) => this.endOfHashed(memory, keyStart, valueStart) }
      : { order: groupingComparator ? this.orderBy(groupingComparator, "groupingComparator") : this.order };
    // As in Hadoop, a job with one reducer never calls its partitioner.
    this.userPartition = partitioner && partitions > 1 ? checked(partitioner, partitions) : undefined;
    this.rangeOf = cutPoints === undefined ? undefined : rangePartitioner(this, cutPoints);
  }

  decode(memory: Memory, start: number, end: number): unknown {
    return this.type.decode(this.reader.over(memory, start, end), true);
  }

  /** Hadoop's HashPartitioner, or its TotalOrderPartitioner. */
  partitionOf(memory: Memory, start: number, end: number): number {
    if (this.partitions === 1) return 0;
    if (this.rangeOf) return this.rangeOf(memory, start, end);
    return (this.hash(this.reader.over(memory, start, end)) & 0x7fffffff) % this.partitions;
  }

  private endOfHashed(memory: Memory, start: number, end: number): number {
    this.hash(this.reader.over(memory, start, end));
    return this.reader.position;
  }

  private orderBy(comparator: (a: unknown, b: unknown) => number, name: string): KeyOrder {
    return {
      decode: (memory, start, end) => this.decode(memory, start, end),
      compare(a, b) {
        const order = comparator(a, b);
        if (typeof order === "number" && !Number.isNaN(order)) return order;
        throw new HowdahError(
          "BAD_COMPARATOR",
          `The ${name} returned ${preview(order)} for ${preview(a)} and ${preview(b)}. ` +
            "Return a negative number, zero or a positive number, without a promise.",
        );
      },
    };
  }
}

function checked(
  partitioner: NonNullable<JobDefinition["partitioner"]>,
  count: number,
): (key: unknown, value: unknown) => number {
  return (key, value) => {
    const partition = partitioner(key, value, count);
    if (Number.isInteger(partition) && partition >= 0 && partition < count) return partition;
    throw new HowdahError(
      "BAD_PARTITION",
      `The partitioner returned ${preview(partition)} for the key ${preview(key)}. ` +
        `Return a whole number from 0 to ${count - 1}.`,
    );
  };
}
