// Runs the combiner command on each bufferful of a mapper's pairs. What it prints is partitioned and sorted like any
// map output, so a combiner that prints its keys in another order, as one with a dictionary does, is still right.
import { MB } from "../base/display.js";
import { jobProperties } from "../conf/properties/job.js";
import type { Context } from "../model/context.js";
import { CounterGroup, type TaskCounter } from "../model/counters.js";
import { Command, type Output } from "./command.js";
import { type PairSink, writeLine } from "./lines.js";
import { PairBuffer } from "./pair-buffer.js";
import type { Settings, Step } from "./settings.js";
import { shuffling, unshuffling } from "./shuffled.js";
import type { Span } from "./span.js";

/** Passed from one attempt on this thread to the next, so that none waits for the garbage collector to free it. */
let idleBuffer: PairBuffer | undefined;

export class Combining implements Output {
  private readonly buffer: PairBuffer;
  private readonly intake: PairSink;

  constructor(
    private readonly step: Step,
    private readonly settings: Settings,
    private readonly context: Context<never, never>,
    private readonly output: PairSink,
  ) {
    const budget = context.conf.read(jobProperties.sortMegabytes) * MB;
    this.buffer = idleBuffer?.budget === budget ? idleBuffer : new PairBuffer(budget);
    idleBuffer = undefined;
    this.intake = shuffling(settings.order, this.buffer);
  }

  write(key: Span, value: Span): void {
    this.intake.write(key, value);
  }

  async catchUp(): Promise<void> {
    if (this.buffer.isFull) await this.combine();
  }

  async finish(): Promise<void> {
    await this.combine();
    idleBuffer = this.buffer;
  }

  private async combine(): Promise<void> {
    const pairs = this.buffer.count;
    if (pairs === 0) return;
    const command = new Command(this.step, this.context, this.output);
    try {
      await this.feed(command);
    } finally {
      command.kill();
    }
    this.count("COMBINE_INPUT_RECORDS", pairs);
    this.count("COMBINE_OUTPUT_RECORDS", command.linesPrinted);
    // The task has counted the combiner's lines as the mapper's.
    this.count("MAP_OUTPUT_RECORDS", pairs - command.linesPrinted);
  }

  private async feed(command: Command): Promise<void> {
    const { input } = command;
    const { order, reduceInputSeparator } = this.settings;
    const lines = unshuffling(order, { write: (key, value) => writeLine(input, key, reduceInputSeparator, value) });
    for (const { key, value, repeats } of this.buffer.drain()) {
      for (let left = repeats; left > 0; ) {
        const start = input.length;
        lines.write(key, value);
        let written = 1;
        // Repeats are made by doubling what has been written.
        for (; 2 * written <= left && !command.isFull; written *= 2) input.copy(input.memory, start, input.length);
        left -= written;
        if (command.isFull) await command.send();
      }
    }
    await command.finish();
  }

  private count(name: TaskCounter, amount: number): void {
    this.context.counter(CounterGroup.task, name).increment(amount);
  }
}
