// Streaming's mapper: feeds a split's lines to the command, and writes what it prints, through any combiner.
import { jobProperties } from "../conf/properties/job.js";
import { LF } from "../formats/text/encoding.js";
import { type Context, Mapper } from "../model/context.js";
import type { InputSplit } from "../model/input-format.js";
import { Combining } from "./combining.js";
import { Command } from "./command.js";
import type { PairSink } from "./lines.js";
import { readSettings, type Settings } from "./settings.js";
import { shuffling } from "./shuffled.js";
import { Span } from "./span.js";

/** A partitioner has no configuration to read, so the mapper works out the hash, and the key carries it there. */
export class HashedKey extends Span {
  hash = 0;
}

type MapContext = Context<Span, Span>;

export class CommandMapper extends Mapper<InputSplit, Span, Span, Span> {
  private settings!: Settings;
  /** That of the call in flight, which alone may write. */
  private context!: MapContext;
  private command: Command | undefined;
  private split: InputSplit | undefined;
  private combining: Combining | undefined;
  private output!: PairSink;

  override setup(context: MapContext): void {
    this.settings = readSettings(context.conf);
    this.output = this.shuffle(context.conf.read(jobProperties.reduces));
    const { combiner } = this.settings;
    this.combining = combiner && new Combining(combiner, this.settings, context, this.output);
  }

  map(split: InputSplit, line: Span, context: MapContext): Promise<void> | undefined {
    this.context = context;
    if (split !== this.split) return this.start(split).then(() => this.map(split, line, context));
    const command = this.command!;
    command.input.copy(line.memory, line.start, line.end);
    command.input.byte(LF);
    return command.isFull ? command.send() : undefined;
  }

  override async cleanup(context: MapContext): Promise<void> {
    this.context = context;
    // As in Hadoop, the command runs even if it has nothing to read.
    if (!this.command) await this.start(undefined);
    await this.command!.finish();
    await this.combining?.finish();
  }

  /** Each split has a run of the command, whose environment names it. */
  private async start(split: InputSplit | undefined): Promise<void> {
    await this.command?.finish();
    this.split = split;
    this.command = new Command(this.settings.mapper, this.context, this.combining ?? this.output, split);
  }

  private shuffle(reduces: number): PairSink {
    const { order, hash } = this.settings;
    const hashed = new HashedKey();
    const sink = shuffling(order, {
      write: (key, value) => this.context.write(hashed.over(key.memory, key.start, key.end), value),
    });
    if (reduces <= 1) return sink;
    return {
      write(key, value) {
        hashed.hash = hash(key);
        sink.write(key, value);
      },
    };
  }
}
