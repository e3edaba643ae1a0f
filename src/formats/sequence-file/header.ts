// The header of a SequenceFile: "SEQ" and version 6, the key and value classes, two compression flags,
// the codec's class, metadata, and the 16 bytes that mark where a reader can start.
import type { ByteWriter } from "../../base/byte-writer.js";
import { MB, preview } from "../../base/display.js";
import { readVint, vintSize } from "../../base/vint.js";
import { type Codec, Damage } from "../../compression/codec.js";
import { codecNamed } from "../../compression/codecs.js";
import type { ParserInput, Parsing } from "../../compression/parser.js";
import { parseStoredType, type StoredType, shapeNote } from "./writable-classes.js";
import { writeText } from "./write-writable.js";

const MAGIC = "SEQ\x06";
const KEY_SHAPE = "howdah.key.shape";
const VALUE_SHAPE = "howdah.value.shape";
const MAX_HEADER_BYTES = 4 * MB;
export const SYNC_BYTES = 16;
/** Stands where a record's length would, to say that the sync bytes follow. */
export const SYNC_ESCAPE = -1;

export interface Layout {
  readonly key: StoredType;
  readonly value: StoredType;
  readonly codec: Codec | undefined;
  /** With a codec: whether it compresses blocks of records, or each value. */
  readonly inBlocks: boolean;
}

export interface Header extends Layout {
  readonly metadata: ReadonlyMap<string, string>;
  readonly sync: Buffer;
  readonly length: number;
}

export function isSequenceFile(firstBytes: Buffer): boolean {
  return firstBytes.toString("latin1", 0, MAGIC.length) === MAGIC;
}

export function writeHeader({ key, value, codec, inBlocks }: Layout, sync: Uint8Array, out: ByteWriter): void {
  out.text(MAGIC);
  writeText(key.className, out);
  writeText(value.className, out);
  out.byte(codec ? 1 : 0);
  out.byte(inBlocks ? 1 : 0);
  if (codec) writeText(codec.className, out);
  const notes = Object.entries({ [KEY_SHAPE]: shapeNote(key), [VALUE_SHAPE]: shapeNote(value) });
  const metadata = notes.filter(([, note]) => note);
  out.int32(metadata.length);
  for (const text of metadata.flat()) writeText(text!, out);
  out.bytes(sync);
}

export function* parseHeader(input: ParserInput): Parsing<Header> {
  if (!isSequenceFile(yield* input.take(MAGIC.length))) throw new Damage('it does not start with "SEQ" and version 6');
  const keyClass = yield* parseText(input);
  const valueClass = yield* parseText(input);
  const [compressed, inBlocks] = yield* input.take(2);
  const codec = compressed ? knownCodec(yield* parseText(input)) : undefined;
  const metadata = new Map<string, string>();
  for (let left = (yield* input.take(4)).readUInt32BE(); left > 0; left--) {
    metadata.set(yield* parseText(input), yield* parseText(input));
  }
  yield {
    key: parseStoredType(keyClass, metadata.get(KEY_SHAPE)),
    value: parseStoredType(valueClass, metadata.get(VALUE_SHAPE)),
    codec,
    inBlocks: codec !== undefined && inBlocks !== 0,
    metadata,
    sync: yield* input.take(SYNC_BYTES),
    length: input.position,
  };
}

/** A length or count, as a vint. */
export function* parseSize(input: ParserInput): Parsing<never, number> {
  const size = readVint(yield* input.take(vintSize((yield* input.peek(1))[0]!)), 0);
  if (size < 0) throw new Damage(`the length before byte ${input.position} is negative`);
  return size;
}

function* parseText(input: ParserInput): Parsing<never, string> {
  const length = yield* parseSize(input);
  if (input.position + length > MAX_HEADER_BYTES) throw new Damage("its header does not end");
  return (yield* input.take(length)).toString();
}

function knownCodec(className: string): Codec {
  const codec = codecNamed(className);
  if (codec) return codec;
  const cure = "Write it again with one of Hadoop's built-in codecs.";
  throw new Damage(`it is compressed with ${preview(className)}, which howdah does not have`, cure);
}
