// Writes sorted records as a run, in the format that run.ts describes.
import { crc32 } from "node:zlib";
import { ByteWriter } from "../base/byte-writer.js";
import { KB } from "../base/display.js";
import { FileSink } from "../fs/disk.js";
import type { EncodedRecord } from "../model/output-format.js";
import type { RecordCursor } from "./cursor.js";
import { BLOCK_HEADER_BYTES, RAW_LENGTH, type Run, type RunStore, STORED_LENGTH } from "./run.js";

const BLOCK_BYTES = 32 * KB;
const WRITE_BYTES = 256 * KB;
const MAX_MARKS = 128;

export class RunWriter {
  records = 0;
  private readonly file: FileSink;
  private readonly out = new ByteWriter(BLOCK_BYTES);
  private blockStart = 0;
  private readonly bounds = [0];
  private marks: number[] = [];
  private blocks = 0;
  private blocksPerMark = 1;
  private largestBlock = 0;

  constructor(private readonly store: RunStore) {
    this.file = new FileSink(store.newPath());
    this.beginBlock();
  }

  write({ memory, keyStart, valueStart, end }: EncodedRecord): void {
    const { out } = this;
    const keyLength = valueStart - keyStart;
    const valueLength = end - valueStart;
    if ((keyLength | valueLength) < 0x80) {
      out.reserve(2).view.setUint16(out.length, (keyLength << 8) | valueLength);
      out.length += 2;
    } else {
      out.size(keyLength);
      out.size(valueLength);
    }
    out.copy(memory, keyStart, end);
    this.records++;
    if (out.length - this.blockStart >= BLOCK_BYTES) this.endBlock();
  }

  writeAll(records: RecordCursor): void {
    while (records.next()) this.write(records);
  }

  endPartition(): void {
    if (this.out.length > this.blockStart + BLOCK_HEADER_BYTES) this.endBlock();
    this.bounds.push(this.file.length + this.blockStart);
  }

  /** Call after the last `endPartition`. */
  finish(): Run {
    this.file.write(this.out.written().subarray(0, this.blockStart));
    this.close();
    return { path: this.file.path, bounds: this.bounds, marks: this.marks, largestBlock: this.largestBlock };
  }

  close(): void {
    this.file.close();
  }

  private beginBlock(): void {
    this.blockStart = this.out.length;
    this.out.reserve(BLOCK_HEADER_BYTES);
    this.out.length += BLOCK_HEADER_BYTES;
  }

  private endBlock(): void {
    const { out, blockStart } = this;
    const recordsStart = blockStart + BLOCK_HEADER_BYTES;
    const rawLength = out.length - recordsStart;
    const compressed = this.store.compressor?.compress(out.written().subarray(recordsStart));
    if (compressed && compressed.length < rawLength) {
      out.length = recordsStart;
      out.bytes(compressed);
    }
    const { view } = out.memory;
    view.setUint32(blockStart + STORED_LENGTH, out.length - recordsStart, true);
    view.setUint32(blockStart + RAW_LENGTH, rawLength, true);
    view.setUint32(blockStart, crc32(out.written().subarray(blockStart + STORED_LENGTH)), true);

    this.largestBlock = Math.max(this.largestBlock, rawLength);
    this.mark(this.file.length + blockStart);
    this.store.onBlock(0);
    if (out.length >= WRITE_BYTES) {
      this.file.write(out.written());
      out.length = 0;
    }
    this.beginBlock();
  }

  private mark(position: number): void {
    if (this.blocks++ % this.blocksPerMark === 0) this.marks.push(position);
    if (this.marks.length < MAX_MARKS) return;
    this.marks = this.marks.filter((_, i) => i % 2 === 0);
    this.blocksPerMark *= 2;
  }
}
