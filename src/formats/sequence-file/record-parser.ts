// Turns what follows a SequenceFile's header into batches of records. output.ts describes the layout.
//
// Sync marks cut the file into stretches, and a stretch belongs to the split in which it starts.
import { KB } from "../../base/display.js";
import { Damage, type LoadedCodec } from "../../compression/codec.js";
import type { ParserInput, Parsing } from "../../compression/parser.js";
import type { BadRecord, RecordBatch } from "../../model/input-format.js";
import { type Header, parseSize, SYNC_BYTES, SYNC_ESCAPE } from "./header.js";
import { CheckedReader, type ReadWritable, UnfitValue } from "./read-writable.js";

const BATCH_BYTES = 64 * KB;
/** Counted for each record, so that empty ones fill a batch too. */
const LENGTHS_BYTES = 8;

type Batch = RecordBatch<unknown, unknown>;

export interface Reading {
  readonly header: Header;
  readonly codec: LoadedCodec | undefined;
  readonly readKey: ReadWritable;
  readonly readValue: ReadWritable;
  /** The largest record, or part of a block. */
  readonly limit: number;
  /** Where the split ends. */
  readonly end: number;
  reject(bad: BadRecord): void;
}

export function* parseRecords(input: ParserInput, reading: Reading): Parsing<Batch> {
  const mark = Buffer.concat([Buffer.alloc(4, SYNC_ESCAPE), reading.header.sync]);
  const parser = new RecordParser(input, reading, mark);
  if (input.position > reading.header.length) yield* parser.findMark();
  if (input.position < reading.end) yield* parser.batches();
}

class RecordParser {
  private keys: unknown[] = [];
  private values: unknown[] = [];
  private offsets: number[] = [];
  private batchBytes = 0;

  constructor(
    private readonly input: ParserInput,
    private readonly reading: Reading,
    private readonly mark: Buffer,
  ) {}

  /** Skips to the first sync mark, or past the split if it has none. */
  *findMark(): Parsing<never> {
    const { input, mark } = this;
    while (input.position < this.reading.end) {
      const more = yield* input.has(mark.length);
      const found = input.bytes.indexOf(mark);
      input.skip(found >= 0 ? found : input.bytes.length - (more ? mark.length - 1 : 0));
      if (found >= 0 || !more) return;
    }
  }

  *batches(): Parsing<Batch> {
    const { input, mark } = this;
    const { header, end } = this.reading;
    while (yield* input.has(1)) {
      const { position } = input;
      if (header.inBlocks || (yield* input.peek(4)).readInt32BE() === SYNC_ESCAPE) {
        // Checked even past the split's end, since the next split would pass over a damaged mark.
        if (!mark.equals(yield* input.take(4 + SYNC_BYTES))) throw new Damage(`byte ${position} is not a sync mark`);
        if (position >= end) break;
        if (header.inBlocks) yield* this.block(position);
      } else {
        yield* input.peek(LENGTHS_BYTES + this.checked(input.bytes.readUInt32BE()));
        this.recordsAtHand();
        if (this.batchBytes >= BATCH_BYTES) yield this.takeBatch();
      }
    }
    if (this.keys.length > 0) yield this.takeBatch();
  }

  /** Reads up to a sync mark, a full batch or the end of the bytes at hand. */
  private recordsAtHand(): void {
    const { bytes, position } = this.input;
    const { codec, limit } = this.reading;
    let at = 0;
    while (at + LENGTHS_BYTES <= bytes.length && this.batchBytes < BATCH_BYTES) {
      const length = bytes.readUInt32BE(at);
      const keyStart = at + LENGTHS_BYTES;
      const end = keyStart + length;
      if (length > limit || end > bytes.length) break;
      const keyEnd = keyStart + bytes.readUInt32BE(at + 4);
      if (keyEnd > end) throw new Damage(`the key at byte ${position + at} is longer than its record`);
      const raw = codec?.decompress(bytes.subarray(keyEnd, end), limit);
      if (raw) this.add(position + at, bytes, keyStart, keyEnd, raw, 0, raw.length);
      else this.add(position + at, bytes, keyStart, keyEnd, bytes, keyEnd, end);
      at = end;
    }
    this.input.skip(at);
  }

  private *block(position: number): Parsing<Batch> {
    const count = yield* parseSize(this.input);
    const keyLengths = yield* this.blockPart();
    const keys = yield* this.blockPart();
    const valueLengths = yield* this.blockPart();
    const values = yield* this.blockPart();
    for (let i = 0; i < count; i++) {
      const keyStart = keys.skip(keyLengths.vint());
      const valueStart = values.skip(valueLengths.vint());
      this.add(position, keys.bytes, keyStart, keys.position, values.bytes, valueStart, values.position);
      if (this.batchBytes >= BATCH_BYTES) yield this.takeBatch();
    }
    for (const part of [keyLengths, keys, valueLengths, values]) part.finish();
  }

  private *blockPart(): Parsing<never, CheckedReader> {
    const stored = yield* this.input.take(this.checked(yield* parseSize(this.input)));
    return new CheckedReader(this.reading.codec!.decompress(stored, this.reading.limit));
  }

  private checked(length: number): number {
    if (length > this.reading.limit) throw Damage.pastRecordLimit(this.reading.limit);
    return length;
  }

  private add(
    offset: number,
    keys: Buffer,
    keyStart: number,
    keyEnd: number,
    values: Buffer,
    start: number,
    end: number,
  ): void {
    this.batchBytes += LENGTHS_BYTES + (keyEnd - keyStart) + (end - start);
    try {
      const key = this.reading.readKey(keys, keyStart, keyEnd);
      this.values.push(this.reading.readValue(values, start, end));
      this.keys.push(key);
      this.offsets.push(offset);
    } catch (error) {
      if (!(error instanceof UnfitValue)) throw error;
      const record = `${keys.toString("hex", keyStart, keyEnd)}\t${values.toString("hex", start, end)}`;
      this.reading.reject({ offset, record, reason: error.message });
    }
  }

  private takeBatch(): Batch {
    const { keys, values, offsets } = this;
    this.keys = [];
    this.values = [];
    this.offsets = [];
    this.batchBytes = 0;
    return { keys, values, offsets };
  }
}
