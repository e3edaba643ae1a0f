// Runs the combiner command on each bufferful of a mapper's pairs. What it prints is partitioned and sorted like any
// map output, so a combiner that prints its keys in another order, as one with a dictionary does, is still right.
import type { Context } from "../model/context.js";
import { CounterGroup, type TaskCounter } from "../model/counters.js";
import { Command, type Output } from "./command.js";
import { type PairSink, writeLine } from "./lines.js";
import type { PairBuffer } from "./pair-buffer.js";
import type { Settings, Step } from "./settings.js";
import { shuffling, unshuffling } from "./shuffled.js";
import type { Span } from "./span.js";

export class Combining implements Output {
  private readonly intake: PairSink;

  constructor(
    private readonly step: Step,
    private readonly settings: Settings,
    private readonly context: Context<never, never>,
    private readonly buffer: PairBuffer,
    private readonly output: PairSink,
  ) {
    this.intake = shuffling(settings.order, buffer);
  }

  write(key: Span, value: Span): void {
    this.intake.write(key, value);
  }

  async catchUp(): Promise<void> {
    if (this.buffer.isFull) await this.combine();
  }

  async combine(): Promise<void> {
    const { buffer, settings } = this;
    const pairs = buffer.count;
    if (pairs === 0) return;
    const command = new Command(this.step, this.context, this.output);
    const lines = unshuffling(settings.order, {
      write: (key, value) => writeLine(command.input, key, settings.reduceInputSeparator, value),
    });
    try {
      for (const _pause of buffer.drain(lines)) if (command.isFull) await command.send();
      await command.finish();
    } finally {
      command.kill();
    }
    this.count("COMBINE_INPUT_RECORDS", pairs);
    this.count("COMBINE_OUTPUT_RECORDS", command.linesPrinted);
    // The task has counted the combiner's lines as the mapper's.
    this.count("MAP_OUTPUT_RECORDS", pairs - command.linesPrinted);
  }

  private count(name: TaskCounter, amount: number): void {
    this.context.counter(CounterGroup.task, name).increment(amount);
  }
}
