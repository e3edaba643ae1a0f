// A command's stderr: `reporter:` lines set counters and the status, and all others go to the attempt's log.
import type { Memory } from "../base/bytes.js";
import { streamingProperties } from "../conf/properties/streaming.js";
import type { Context } from "../model/context.js";
import type { LineSink } from "./lines.js";

const COUNTER = /^counter:\s*([^,]*),([^,]*),([-+]?\d+)\s*$/;
const STATUS = "status:";

export class Reporter implements LineSink {
  private readonly prefix: string;

  constructor(private readonly context: Context<never, never>) {
    this.prefix = context.conf.read(streamingProperties.reporterPrefix);
  }

  line({ bytes }: Memory, start: number, end: number): void {
    const line = bytes.toString("utf8", start, end);
    if (!line.startsWith(this.prefix)) process.stderr.write(`${line}\n`);
    else if (!this.report(line.slice(this.prefix.length))) {
      process.stderr.write(`${line} (not counter:GROUP,NAME,AMOUNT or status:TEXT, so it has no effect)\n`);
    }
  }

  private report(report: string): boolean {
    const counter = COUNTER.exec(report);
    if (counter) this.context.counter(counter[1]!, counter[2]!).increment(Number(counter[3]));
    else if (report.startsWith(STATUS)) this.context.setStatus(report.slice(STATUS.length).trim());
    else return false;
    return true;
  }
}
