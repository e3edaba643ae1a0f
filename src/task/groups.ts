// Walks sorted records group by group, holding only each group's first record.
import { ByteReader } from "../base/byte-reader.js";
import { ByteWriter } from "../base/byte-writer.js";
import { compareBytes } from "../base/bytes.js";
import type { EncodedRecord } from "../model/output-format.js";
import type { KeyOrder, RecordCursor } from "../shuffle/cursor.js";
import type { ValueSource } from "./values.js";

/** With neither member, a group is the records whose keys have the same bytes. */
export interface Grouping {
  /** Where the part of a key that decides its group ends. */
  readonly prefixEnd?: (record: EncodedRecord) => number;
  /** Neighbours belong together when this finds them equal. */
  readonly order?: KeyOrder;
}

/** A record in memory of its own. */
export class RecordBuffer extends ByteWriter implements EncodedRecord {
  readonly keyStart = 0;
  valueStart = 0;
  end = 0;

  /** Starts a record with the key of `record`. Write the value next, then call `endRecord`. */
  beginWithKeyOf({ memory, keyStart, valueStart }: EncodedRecord): void {
    this.length = 0;
    this.copy(memory, keyStart, valueStart);
    this.valueStart = this.length;
  }

  endRecord(): this {
    this.end = this.length;
    return this;
  }
}

export class Groups implements ValueSource {
  /** The current group's first record. */
  readonly first: { -readonly [Field in keyof EncodedRecord]: EncodedRecord[Field] };
  /** How many groups have begun. */
  group = 0;
  /** How many records have been handed out or skipped. */
  records = 0;
  readonly value = new ByteReader();
  /** Where `first` moves once the group turns out to go on. A group of one is never copied. */
  private readonly kept = new ByteWriter();
  private firstPending = false;
  /** Whether the cursor has moved past the last record handed out; and if so, whether it is `live` and `inGroup`. */
  private peeked = false;
  private live = false;
  private inGroup = false;
  private prefixLength = 0;
  private previousKey: unknown;

  constructor(
    private readonly cursor: RecordCursor,
    private readonly grouping: Grouping,
  ) {
    this.first = { memory: this.kept.memory, keyStart: 0, valueStart: 0, end: 0 };
  }

  /** Skips what is left of the current group. False at the end. */
  nextGroup(): boolean {
    const { cursor, first, grouping } = this;
    if (this.group === 0) this.live = cursor.next();
    else while (this.nextRecord());
    this.group++;
    if (!this.live) return false;
    first.memory = cursor.memory;
    first.keyStart = cursor.keyStart;
    first.valueStart = cursor.valueStart;
    first.end = cursor.end;
    this.prefixLength = (grouping.prefixEnd ? grouping.prefixEnd(first) : first.valueStart) - first.keyStart;
    if (grouping.order) this.previousKey = grouping.order.decode(first.memory, first.keyStart, first.valueStart);
    this.firstPending = true;
    this.peeked = false;
    return true;
  }

  /** Whether the group has a record after its first, or after the last one handed out. */
  hasMore(): boolean {
    if (!this.peeked) {
      this.peeked = true;
      this.live = this.cursor.next();
      this.inGroup = this.live && this.continuesGroup();
      if (this.inGroup && this.first.memory !== this.kept.memory) this.keepFirst();
    }
    return this.inGroup;
  }

  /** The group's next record, borrowed until the next call. */
  nextRecord(): EncodedRecord | undefined {
    if (this.firstPending) {
      this.firstPending = false;
      this.records++;
      return this.first;
    }
    if (!this.hasMore()) return undefined;
    this.peeked = false;
    this.records++;
    return this.cursor;
  }

  nextValue(): boolean {
    const record = this.nextRecord();
    if (record) this.value.over(record.memory, record.valueStart, record.end);
    return record !== undefined;
  }

  private keepFirst(): void {
    const { first, kept } = this;
    kept.length = 0;
    kept.copy(first.memory, first.keyStart, first.end);
    first.memory = kept.memory;
    first.valueStart -= first.keyStart;
    first.keyStart = 0;
    first.end = kept.length;
  }

  private continuesGroup(): boolean {
    const { memory, keyStart, valueStart } = this.cursor;
    const { order, prefixEnd } = this.grouping;
    if (order) {
      const previous = this.previousKey;
      this.previousKey = order.decode(memory, keyStart, valueStart);
      return order.compare(previous, this.previousKey) === 0;
    }
    const end = keyStart + this.prefixLength;
    if (prefixEnd ? end > valueStart : end !== valueStart) return false;
    const { first } = this;
    return compareBytes(first.memory, first.keyStart, first.keyStart + this.prefixLength, memory, keyStart, end) === 0;
  }
}
