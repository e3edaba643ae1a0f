// Reads one segment of a run, a block at a time, and checks each block's checksum.
import { crc32 } from "node:zlib";
import { ByteReader } from "../base/byte-reader.js";
import { Memory } from "../base/bytes.js";
import { HowdahError } from "../base/errors.js";
import { disk } from "../fs/disk.js";
import type { RecordCursor } from "./cursor.js";
import { BLOCK_HEADER_BYTES, RAW_LENGTH, type RunSource, type Segment, STORED_LENGTH } from "./run.js";

export class RunCursor implements RecordCursor {
  /** The current block with its header, and then the next block's header: one read fetches both. */
  readonly memory: Memory;
  keyStart = 0;
  valueStart = 0;
  end = 0;
  private blockEnd = 0;
  /** Where the next block starts in the file. */
  private position: number;
  private readonly nextHeader = Buffer.alloc(BLOCK_HEADER_BYTES);
  private readonly lengths = new ByteReader();
  private file: number | undefined;

  constructor(
    private readonly segment: Segment,
    private readonly store: RunSource,
  ) {
    this.memory = new Memory(segment.largestBlock + 2 * BLOCK_HEADER_BYTES);
    this.position = segment.start;
  }

  next(): boolean {
    if (this.end === this.blockEnd && !this.loadBlock()) return false;
    const lengths = this.lengths.over(this.memory, this.end, this.blockEnd);
    const keyLength = lengths.size();
    const valueLength = lengths.size();
    this.keyStart = lengths.position;
    this.valueStart = this.keyStart + keyLength;
    this.end = this.valueStart + valueLength;
    return true;
  }

  private loadBlock(): boolean {
    const { segment, nextHeader, position } = this;
    const { bytes } = this.memory;
    if (position === segment.end) return false;
    if (position === segment.start) this.read(nextHeader, 0, BLOCK_HEADER_BYTES, position);

    const storedLength = nextHeader.readUInt32LE(STORED_LENGTH);
    const rawLength = nextHeader.readUInt32LE(RAW_LENGTH);
    const storedEnd = BLOCK_HEADER_BYTES + storedLength;
    if (storedLength > segment.largestBlock || position + storedEnd > segment.end) throw this.damaged();
    const following = position + storedEnd < segment.end ? BLOCK_HEADER_BYTES : 0;
    bytes.set(nextHeader);
    this.read(bytes, BLOCK_HEADER_BYTES, storedLength + following, position + BLOCK_HEADER_BYTES);
    if (crc32(bytes.subarray(STORED_LENGTH, storedEnd)) !== bytes.readUInt32LE(0)) throw this.damaged();
    bytes.copy(nextHeader, 0, storedEnd, storedEnd + following);

    if (storedLength !== rawLength) {
      const stored = bytes.subarray(BLOCK_HEADER_BYTES, storedEnd);
      bytes.set(this.store.compressor!.decompress(stored, rawLength), BLOCK_HEADER_BYTES);
    }
    this.position += storedEnd;
    this.end = BLOCK_HEADER_BYTES;
    this.blockEnd = BLOCK_HEADER_BYTES + rawLength;
    this.store.onBlock(storedEnd);
    return true;
  }

  private read(into: Buffer, at: number, length: number, position: number): void {
    this.file ??= disk.open(this.segment.path, "r");
    for (let done = 0; done < length; ) {
      const count = disk.read(this.file, into, at + done, length - done, position + done);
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
    if (this.file !== undefined) disk.close(this.file);
    this.file = undefined;
  }
}
