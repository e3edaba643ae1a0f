// The files that one attempt writes: its part of the job's output, named outputs and paths chosen per record.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ByteSink } from "../base/bytes.js";
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { inputProperties } from "../conf/properties/input.js";
import { outputProperties } from "../conf/properties/output.js";
import { FileSink } from "../fs/disk.js";
import { CounterGroup } from "../model/counters.js";
import { partSuffix } from "../model/ids.js";
import type { NamedOutput } from "../model/named-output.js";
import type { EncodedRecord, RecordWriter } from "../model/output-format.js";
import type { Attempt } from "./attempt.js";
import type { Collector } from "./context.js";
import { RecordBuffer } from "./groups.js";
import { checkOutputPath, type PreparedOutput, type PreparedOutputs } from "./outputs.js";
import { PieceSink } from "./piece-sink.js";
import { recordTooLarge } from "./record-limit.js";

export class OutputFiles {
  /** Relative to the attempt's output folder. */
  readonly names = new Set<string>();
  readonly maxRecordBytes: number;
  readonly record = new RecordBuffer();
  private readonly maxOpen: number;
  private readonly sinks = new Set<FileSink | PieceSink>();
  private readonly byPath = new Map<string, OutputFile>();
  /** In the order in which they were opened. */
  private readonly open = new Set<OutputFile>();
  private main: OutputFile | undefined;

  constructor(
    private readonly attempt: Attempt,
    private readonly outputs: PreparedOutputs,
  ) {
    this.maxRecordBytes = attempt.job.conf.read(inputProperties.maxRecordBytes);
    this.maxOpen = attempt.job.conf.read(outputProperties.maxOpenFiles);
  }

  /** The attempt's own part file, which exists even if it stays empty. */
  openMain(): OutputFile {
    this.main = this.file(undefined, undefined);
    this.main.writer();
    this.open.delete(this.main);
    return this.main;
  }

  file(named: NamedOutput | undefined, chosenPath: string | undefined): OutputFile {
    const output = this.outputs.find(named);
    const path = chosenPath ?? output.defaultPath;
    let file = this.byPath.get(path);
    if (!file) {
      checkOutputPath(path);
      file = new OutputFile(this, output, path);
      this.byPath.set(path, file);
    }
    if (file.output === output) return file;
    throw new HowdahError("BAD_OUTPUT_PATH", `Two outputs write to ${preview(path)}. Give each a path of its own.`);
  }

  /** Closes the file that has been open longest, if that is needed to keep within the limit. */
  makeRoomFor(file: OutputFile): void {
    const [oldest] = this.open;
    if (oldest && this.open.size + 1 >= this.maxOpen) {
      oldest.close();
      this.open.delete(oldest);
    }
    this.open.add(file);
  }

  /** Creates `<path>-r-00000<extension>`, or adds to it. */
  create(path: string, extension: string, oldApiNames = false): ByteSink {
    const name = `${path}-${partSuffix(this.attempt.id).slice(oldApiNames ? "r-".length : 0)}${extension}`;
    const fullPath = join(this.attempt.spec.outputFolder, name);
    mkdirSync(dirname(fullPath), { recursive: true });
    const { work } = this.attempt.spec;
    const sink =
      work.kind === "reduce" && work.piece
        ? new PieceSink(fullPath, work.piece, this.attempt)
        : new FileSink(fullPath, this.names.has(name) ? "a" : "wx");
    this.names.add(name);
    this.sinks.add(sink);
    return {
      write: (bytes) => {
        sink.write(bytes);
        this.attempt.pulse.beat();
      },
      close: () => {
        if (!this.sinks.has(sink)) return;
        sink.close();
        this.sinks.delete(sink);
        this.attempt.counters.counter(CounterGroup.fileOutput, "BYTES_WRITTEN").increment(sink.length);
      },
    };
  }

  finish(): void {
    this.main?.close();
    for (const file of this.open) file.close();
    if (!this.attempt.job.conf.read(outputProperties.countPerOutput)) return;
    for (const [path, file] of this.byPath) {
      if (file !== this.main) this.attempt.counters.counter(CounterGroup.multipleOutputs, path).increment(file.records);
    }
  }

  /** Lets go of any file that a failure left open. */
  release(): void {
    for (const sink of this.sinks) {
      if (sink instanceof PieceSink) sink.release();
      else sink.close();
    }
  }
}

export class OutputFile implements Collector {
  records = 0;
  private current: RecordWriter | undefined;

  constructor(
    private readonly files: OutputFiles,
    readonly output: PreparedOutput,
    private readonly path: string,
  ) {}

  write(key: unknown, value: unknown): void {
    const { record } = this.files;
    record.length = 0;
    this.output.keyType.encode(key, record, true);
    record.valueStart = record.length;
    this.output.valueType.encode(value, record, true);
    this.writeEncoded(record.endRecord());
  }

  writeEncoded(record: EncodedRecord): void {
    const size = record.end - record.keyStart;
    if (size > this.files.maxRecordBytes) throw recordTooLarge(size, this.files.maxRecordBytes);
    (this.current ?? this.writer()).write(record);
    this.records++;
  }

  writer(): RecordWriter {
    if (this.records > 0 && !this.output.concatenable) {
      throw new HowdahError(
        "TOO_MANY_FILES",
        `${preview(this.path)} was closed to make room for other files, and its format cannot be added to. ` +
          `Start the key with what chooses the path, or raise ${outputProperties.maxOpenFiles.name}.`,
      );
    }
    this.files.makeRoomFor(this);
    this.current = this.output.open((extension) => this.files.create(this.path, extension, this.output.oldApiNames));
    return this.current;
  }

  close(): void {
    this.current?.close();
    this.current = undefined;
  }
}
