// Remembers a reducer's largest groups, at the cost of one comparison for each group.
import { ByteReader } from "../base/byte-reader.js";
import { ByteWriter } from "../base/byte-writer.js";
import type { EncodedRecord } from "../model/output-format.js";
import type { DataType } from "../model/types/data-type.js";
import type { HotKey } from "./work.js";

const KEPT = 3;
const MAX_KEY_BYTES = 120;

export function hottest(keys: readonly HotKey[]): HotKey[] {
  return keys.toSorted((a, b) => b.records - a.records).slice(0, KEPT);
}

export class HotKeys {
  keys: HotKey[] = [];
  private recordsToBeat = 1;

  constructor(private readonly keyType: DataType<unknown>) {}

  consider(first: EncodedRecord, records: number): void {
    if (records > this.recordsToBeat) this.keep(first, records);
  }

  private keep({ memory, keyStart, valueStart }: EncodedRecord, records: number): void {
    const printed = new ByteWriter();
    this.keyType.print(new ByteReader().over(memory, keyStart, valueStart), printed, true);
    this.keys = hottest([...this.keys, { key: printed.written().toString("utf8", 0, MAX_KEY_BYTES), records }]);
    this.recordsToBeat = this.keys[KEPT - 1]?.records ?? 1;
  }
}
