// The lines that a command prints: cuts its output into them, and each of them into a key and a value.
import { ByteWriter } from "../base/byte-writer.js";
import type { Memory } from "../base/bytes.js";
import { CR, LF } from "../formats/text/encoding.js";
import { recordTooLarge } from "../task/record-limit.js";
import { find, Span } from "./span.js";

/** What it is given is borrowed until it returns. */
export interface LineSink {
  line(memory: Memory, start: number, end: number): void;
}

/** What it is given is borrowed until it returns. */
export interface PairSink {
  write(key: Span, value: Span): void;
}

/** As in Hadoop, a line ends with LF, CRLF or CR, or with the output. */
export class LineCutter {
  lines = 0;
  private readonly pending = new ByteWriter();
  private endedInCr = false;

  constructor(private readonly maxLineBytes: number) {}

  add(chunk: Buffer, sink: LineSink): void {
    const { pending } = this;
    const searched = pending.length;
    pending.bytes(this.endedInCr && chunk[0] === LF ? chunk.subarray(1) : chunk);
    this.endedInCr = chunk.at(-1) === CR;
    const { memory, length } = pending;
    const { bytes } = memory;
    let start = 0;
    let lines = 0;
    for (let at = searched; at < length; at++) {
      const byte = bytes[at]!;
      if (byte > CR || (byte !== LF && byte !== CR)) continue;
      sink.line(memory, start, at);
      lines++;
      if (byte === CR && at + 1 < length && bytes[at + 1] === LF) at++;
      start = at + 1;
    }
    this.lines += lines;
    if (start > 0) bytes.copyWithin(0, start, length);
    pending.length -= start;
    if (pending.length > this.maxLineBytes) throw recordTooLarge(pending.length, this.maxLineBytes);
  }

  end(sink: LineSink): void {
    if (this.pending.length > 0) this.add(Buffer.of(LF), sink);
  }
}

/** The key is a line's first `keyFields` fields. A line that has no more than those has an empty value. */
export interface LineFormat {
  readonly separator: Buffer;
  readonly keyFields: number;
}

export class PairSplitter implements LineSink {
  private readonly key = new Span();
  private readonly value = new Span();

  constructor(
    private readonly format: LineFormat,
    private readonly sink: PairSink,
  ) {}

  line(memory: Memory, start: number, end: number): void {
    const { separator, keyFields } = this.format;
    let keyEnd = find(separator, memory.bytes, start, end);
    for (let field = 1; field < keyFields && keyEnd < end; field++) {
      keyEnd = find(separator, memory.bytes, keyEnd + separator.length, end);
    }
    const valueStart = Math.min(keyEnd + separator.length, end);
    this.sink.write(this.key.over(memory, start, keyEnd), this.value.over(memory, valueStart, end));
  }
}

/** Adds the line that a reducer or combiner reads for a pair. */
export function writeLine(out: ByteWriter, key: Span, separator: Buffer, value: Span): void {
  out.copy(key.memory, key.start, key.end);
  for (let i = 0; i < separator.length; i++) out.byte(separator[i]!);
  out.copy(value.memory, value.start, value.end);
  out.byte(LF);
}
