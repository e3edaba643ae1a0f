// Reads one segment of a run, a block at a time, and checks each block's checksum.
import { closeSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { ByteReader } from "../base/byte-reader.js";
import { Memory } from "../base/bytes.js";
import { HowdahError } from "../base/errors.js";
import type { RecordCursor } from "./cursor.js";
import { BLOCK_HEADER_BYTES, RAW_LENGTH, type RunSource, type Segment, STORED_LENGTH } from "./run.js";

const lengths = new ByteReader();

export class RunCursor implements RecordCursor {
  /** The current block with its header, and then the next block's header: one read fetches both. */
  memory: Memory;
  keyStart = 0;
  valueStart = 0;
  end = 0;
  /** The block before, which holds the previous record when the current one starts a block. */
  private previous: Memory | undefined;
  private recordStart = 0;
  private recordsEnd = 0;
  /** Where the current block starts and ends in the file. */
  private blockStart = 0;
  private position: number;
  private readonly nextHeader = Buffer.alloc(BLOCK_HEADER_BYTES);
  private file: number | undefined;

  constructor(
    private readonly segment: Segment,
    private readonly store: RunSource,
  ) {
    this.memory = this.newBlock();
    this.position = segment.start;
  }

  /** The current record's block in the file, and its offset in that block. */
  get place(): { blockStart: number; blockEnd: number; offset: number } {
    return { blockStart: this.blockStart, blockEnd: this.position, offset: this.recordStart };
  }

  next(): boolean {
    if (this.end >= this.recordsEnd && !this.loadBlock()) return false;
    const { bytes } = this.memory;
    const start = this.end;
    let keyLength = bytes[start]!;
    let valueLength = bytes[start + 1]!;
    let keyStart = start + 2;
    if ((keyLength | valueLength) >= 0x80) {
      keyLength = lengths.over(this.memory, start, this.recordsEnd).size();
      valueLength = lengths.size();
      keyStart = lengths.position;
    }
    this.recordStart = start;
    this.keyStart = keyStart;
    this.valueStart = keyStart + keyLength;
    this.end = keyStart + keyLength + valueLength;
    return true;
  }

  private newBlock(): Memory {
    return new Memory(this.segment.largestBlock + 2 * BLOCK_HEADER_BYTES);
  }

  /** False if no record is left. */
  private loadBlock(): boolean {
    const { segment, nextHeader, position } = this;
    if (position === segment.end) return false;
    const isFirst = position === segment.start;
    if (isFirst) this.read(nextHeader, 0, BLOCK_HEADER_BYTES, position);
    else [this.memory, this.previous] = [this.previous ?? this.newBlock(), this.memory];

    const { bytes } = this.memory;
    const storedLength = nextHeader.readUInt32LE(STORED_LENGTH);
    const rawLength = nextHeader.readUInt32LE(RAW_LENGTH);
    const storedEnd = BLOCK_HEADER_BYTES + storedLength;
    if (storedLength > segment.largestBlock || position + storedEnd > segment.end) throw this.damaged();
    const isLast = position + storedEnd === segment.end;
    const following = isLast ? 0 : BLOCK_HEADER_BYTES;
    bytes.set(nextHeader);
    this.read(bytes, BLOCK_HEADER_BYTES, storedLength + following, position + BLOCK_HEADER_BYTES);
    if (crc32(bytes.subarray(STORED_LENGTH, storedEnd)) !== bytes.readUInt32LE(0)) throw this.damaged();
    bytes.copy(nextHeader, 0, storedEnd, storedEnd + following);

    if (storedLength !== rawLength) {
      const stored = bytes.subarray(BLOCK_HEADER_BYTES, storedEnd);
      bytes.set(this.store.compressor!.decompress(stored, rawLength), BLOCK_HEADER_BYTES);
    }
    this.blockStart = position;
    this.position += storedEnd;
    this.end = (isFirst ? segment.trimStart : undefined) ?? BLOCK_HEADER_BYTES;
    this.recordsEnd = (isLast ? segment.trimEnd : undefined) ?? BLOCK_HEADER_BYTES + rawLength;
    this.store.onBlock(storedEnd);
    return this.end < this.recordsEnd;
  }

  private read(into: Buffer, at: number, length: number, position: number): void {
    this.file ??= openSync(this.segment.path, "r");
    for (let done = 0; done < length; ) {
      const count = readSync(this.file, into, at + done, length - done, position + done);
      if (count === 0) throw this.damaged();
      done += count;
    }
  }

  private damaged(): HowdahError {
    return new HowdahError(
      "DAMAGED_SPILL",
      `The scratch file ${this.segment.path} is damaged at byte ${this.position}. Run the job again; ` +
        "if this repeats, check that disk or point mapreduce.cluster.local.dir at another.",
    );
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}
