// One run of a mapper, combiner or reducer command. Its output is taken only while `send` or `finish` is awaited:
// a context accepts writes only then, and at all other times the pipe holds the command back, so memory stays flat.
import { constants } from "node:os";
import { ByteWriter } from "../base/byte-writer.js";
import { KB } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { inputProperties } from "../conf/properties/input.js";
import { streamingProperties as properties } from "../conf/properties/streaming.js";
import type { Context } from "../model/context.js";
import type { InputSplit } from "../model/input-format.js";
import { prepareLaunch } from "./launch.js";
import { LineCutter, type PairSink, PairSplitter } from "./lines.js";
import { MAX_BURST } from "./pair-buffer.js";
import { type Ending, SupervisedProcess } from "./process.js";
import { Reporter } from "./reporter.js";
import type { Step } from "./settings.js";

const SEND_BYTES = 256 * KB;
/** A shell's statuses for a program that it could not start. */
const NOT_STARTED = [126, 127];

export interface Output extends PairSink {
  /** Called after at most MAX_BURST pairs. No more come until it settles. */
  catchUp?(): Promise<void>;
}

export class Command {
  /** Whole lines that wait to be sent. */
  readonly input = new ByteWriter(2 * SEND_BYTES);
  private readonly process: SupervisedProcess;
  private readonly cutter: LineCutter;
  private readonly splitter: PairSplitter;
  private hasEnded = false;
  private wake = (): void => {};

  constructor(
    private readonly step: Step,
    private readonly context: Context<never, never>,
    private readonly output: Output,
    split?: InputSplit,
  ) {
    const maxLineBytes = context.conf.read(inputProperties.maxRecordBytes);
    this.cutter = new LineCutter(maxLineBytes);
    this.splitter = new PairSplitter(step.format, output);
    this.process = new SupervisedProcess(prepareLaunch(step, context, split));
    const { stdout, stderr, ended } = this.process;
    const errorLines = new LineCutter(maxLineBytes);
    const reporter = new Reporter(context);
    stderr.on("end", () => errorLines.end(reporter));
    stderr.on("data", (chunk: Buffer) => {
      context.progress();
      errorLines.add(chunk, reporter);
    });
    stdout.on("readable", () => this.wake()).on("close", () => this.wake());
    void ended.then(() => {
      this.hasEnded = true;
      this.wake();
    });
  }

  get isFull(): boolean {
    return this.input.length >= SEND_BYTES;
  }

  get linesPrinted(): number {
    return this.cutter.lines;
  }

  /** Empties `input`. Throws if the command has failed. */
  async send(): Promise<void> {
    let sent = false;
    this.process.stdin.write(this.input.written(), () => {
      sent = true;
      this.wake();
    });
    await this.takeOutputUntil(() => sent || this.hasEnded);
    this.input.length = 0;
    if (this.hasEnded) await this.conclude();
  }

  /** Sends the last input, and takes the last output. Throws if the command has failed. */
  async finish(): Promise<void> {
    this.process.stdin.end(this.input.written());
    await this.conclude();
  }

  kill(): void {
    this.process.kill();
  }

  private async conclude(): Promise<void> {
    try {
      await this.takeOutputUntil(() => this.hasEnded && this.process.stdout.closed);
      this.cutter.end(this.splitter);
      this.check(await this.process.ended);
    } finally {
      this.kill();
    }
  }

  private async takeOutputUntil(isDone: () => boolean): Promise<void> {
    while (!isDone()) {
      const chunk: Buffer | null = this.process.stdout.read();
      this.context.progress();
      if (chunk) await this.take(chunk);
      else await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }

  private async take(chunk: Buffer): Promise<void> {
    for (let start = 0; start < chunk.length; start += MAX_BURST) {
      this.cutter.add(chunk.subarray(start, start + MAX_BURST), this.splitter);
      await this.output.catchUp?.();
    }
  }

  private check({ status, stoppedReading }: Ending): void {
    const { conf } = this.context;
    const { role, command } = this.step;
    const failure = (problem: string): HowdahError =>
      new HowdahError("COMMAND_FAILED", `The ${role} \`${command}\` ${problem}`);
    if (NOT_STARTED.includes(status)) {
      throw failure(
        `exited with status ${status}. Check that its #! line, and all that it calls, name programs that exist.`,
      );
    }
    if (status !== 0 && conf.read(properties.exitIsFailure)) throw failure(describeStatus(status));
    const mayStop = role === "mapper" && this.linesPrinted >= (conf.read(properties.linesBeforeStopping) ?? Infinity);
    if (stoppedReading && !mayStop) {
      throw failure("exited before it had read its input. Read to the end, as `sh -c 'head; cat >/dev/null'` does.");
    }
  }
}

function describeStatus(status: number): string {
  const [signal] = Object.entries(constants.signals).find(([, number]) => number === status - 128) ?? [];
  if (signal) return `was ended by ${signal} (status ${status}).`;
  return `exited with status ${status}. If that is no failure, as for grep, set ${properties.exitIsFailure.name}=false.`;
}
