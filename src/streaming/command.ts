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
/** How long the streams may stay open and silent after a command has failed, and after it has succeeded. */
const LAST_WORDS_MS = 1000;
const STRAGGLER_MS = 10_000;

const STOPPED_READING = "exited before it had read its input. Read to the end, as `sh -c 'head; cat >/dev/null'` does.";
const LEFT_A_PROCESS = "left a process behind that holds its output open. Wait for it, or add >/dev/null 2>&1 to it.";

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
  private ending: Ending | undefined;
  private isClosed = false;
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
    const { stdout, stderr, exited, closed } = this.process;
    const errorLines = new LineCutter(maxLineBytes);
    const reporter = new Reporter(context);
    stderr.on("end", () => errorLines.end(reporter));
    stderr.on("data", (chunk: Buffer) => {
      context.progress();
      errorLines.add(chunk, reporter);
    });
    stdout.on("readable", () => this.wake());
    void exited.then((ending) => {
      this.ending = ending;
      this.wake();
    });
    void closed.then(() => {
      this.isClosed = true;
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
    await this.takeOutputUntil(() => sent || this.ending !== undefined);
    this.input.length = 0;
    if (this.ending) await this.finish();
  }

  /** Sends the last input, and takes the last output. Throws if the command has failed. */
  async finish(): Promise<void> {
    this.process.stdin.end(this.input.written());
    try {
      await this.takeOutputUntil(() => this.isClosed);
      this.cutter.end(this.splitter);
      const problem = this.problemWith(await this.process.exited);
      if (problem) throw this.failure(problem);
    } finally {
      this.kill();
    }
  }

  kill(): void {
    this.process.kill();
  }

  private async takeOutputUntil(isDone: () => boolean): Promise<void> {
    while (!isDone()) {
      const chunk: Buffer | null = this.process.stdout.read();
      this.context.progress();
      if (chunk) await this.take(chunk);
      else await this.nextEvent();
    }
  }

  /** Once the command has exited, only a process that it left behind can keep its streams open. */
  private async nextEvent(): Promise<void> {
    const { ending } = this;
    let timer: NodeJS.Timeout | undefined;
    const timedOut = await new Promise<boolean>((resolve) => {
      this.wake = () => resolve(false);
      if (ending) timer = setTimeout(resolve, this.problemWith(ending) ? LAST_WORDS_MS : STRAGGLER_MS, true);
    });
    clearTimeout(timer);
    if (!timedOut) return;
    this.kill();
    throw this.failure(this.problemWith(ending!) ?? LEFT_A_PROCESS);
  }

  private async take(chunk: Buffer): Promise<void> {
    for (let start = 0; start < chunk.length; start += MAX_BURST) {
      this.cutter.add(chunk.subarray(start, start + MAX_BURST), this.splitter);
      await this.output.catchUp?.();
    }
  }

  private problemWith({ status, stoppedReading }: Ending): string | undefined {
    const { conf } = this.context;
    if (NOT_STARTED.includes(status)) {
      return `exited with status ${status}. Check that its #! line names a program that exists, and ends in LF, not CRLF.`;
    }
    if (status !== 0 && conf.read(properties.exitIsFailure)) return describeStatus(status);
    const linesNeeded = this.step.role === "mapper" ? conf.read(properties.linesBeforeStopping) : undefined;
    return stoppedReading && this.linesPrinted < (linesNeeded ?? Infinity) ? STOPPED_READING : undefined;
  }

  private failure(problem: string): HowdahError {
    return new HowdahError("COMMAND_FAILED", `The ${this.step.role} \`${this.step.command}\` ${problem}`);
  }
}

function describeStatus(status: number): string {
  const [signal] = Object.entries(constants.signals).find(([, number]) => number === status - 128) ?? [];
  if (signal) return `was ended by ${signal} (status ${status}).`;
  return `exited with status ${status}. If that is no failure, as for grep, set ${properties.exitIsFailure.name}=false.`;
}
