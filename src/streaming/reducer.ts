// Streaming's reducer: feeds the sorted pairs to the command, and writes what it prints. With no command, the pairs.
import { type Context, Reducer } from "../model/context.js";
import { Command } from "./command.js";
import { type PairSink, writeLine } from "./lines.js";
import { readSettings } from "./settings.js";
import { unshuffling } from "./shuffled.js";
import type { Span } from "./span.js";

type ReduceContext = Context<Span, Span>;

export class CommandReducer extends Reducer<Span, Span> {
  /** That of the call in flight, which alone may write. Undefined until there is input. */
  private context: ReduceContext | undefined;
  private command: Command | undefined;
  private intake!: PairSink;

  override setup(context: ReduceContext): void {
    const { reducer, order, reduceInputSeparator } = readSettings(context.conf);
    const output: PairSink = { write: (key, value) => this.context?.write(key, value) };
    const command = reducer && new Command(reducer, context, output);
    const lines: PairSink | undefined = command && {
      write: (key, value) => writeLine(command.input, key, reduceInputSeparator, value),
    };
    this.command = command;
    this.intake = unshuffling(order, lines ?? output);
  }

  reduce(key: Span, values: Iterable<Span>, context: ReduceContext): Promise<void> | undefined {
    this.context = context;
    const rest = values[Symbol.iterator]();
    return this.fill(key, rest) ? this.sendAll(key, rest) : undefined;
  }

  override async cleanup(context: ReduceContext): Promise<void> {
    // As in Hadoop, what a reducer with no input prints is dropped: many scripts would print a key of "None".
    this.context &&= context;
    await this.command?.finish();
  }

  /** True if it stopped because the command's input is full. */
  private fill(key: Span, values: Iterator<Span>): boolean {
    const { intake, command } = this;
    for (let next = values.next(); !next.done; next = values.next()) {
      intake.write(key, next.value);
      if (command?.isFull) return true;
    }
    return false;
  }

  private async sendAll(key: Span, values: Iterator<Span>): Promise<void> {
    do await this.command!.send();
    while (this.fill(key, values));
  }
}
