// Starts a program under a small shell script that gives it real pipes, and ends it if this thread ends first.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Duplex, Readable, Writable } from "node:stream";
import { KB } from "../base/display.js";

/** Hadoop's buffer hides this much unread input. Past it, the task fails with a broken pipe. */
const UNREAD_BYTES_ALLOWED = 128 * KB;

// Node gives a child sockets, on which /dev/stdin and /dev/stderr cannot be opened: hence `cat` on every side.
// Descriptor 3 closes when this thread ends, however it ends, and then the first line kills the process group.
// Descriptor 4 brings back the exit status, and how much input was left.
const SUPERVISOR = `
{ read -r _ <&3; kill -s KILL 0; } <&- >&- 2>&- 4>&- &
exec 3<&-
{
  command -p cat 2>/dev/null | {
    (exec "$@" >&5 4>&- 5>&-)
    echo $? $(command -p head -c ${UNREAD_BYTES_ALLOWED + 1} | command -p wc -c) >&4
  } 2>&1 | command -p cat >&2
} 5>&1 | command -p cat`;

export interface Ending {
  /** As a shell gives it: 128 plus the signal's number if a signal ended the program. */
  readonly status: number;
  readonly stoppedReading: boolean;
}

export interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export class SupervisedProcess {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  readonly exited: Promise<Ending>;
  /** Settles once nothing can write to stdout or stderr, and all of both has been read. */
  readonly closed: Promise<unknown>;
  private readonly lifeline: Duplex;

  constructor({ argv, cwd, env }: Launch) {
    const options = { cwd, env, detached: true, stdio: Array<"pipe">(5).fill("pipe") };
    const child = spawn("/bin/sh", ["-c", SUPERVISOR, "sh", ...argv], options) as ChildProcessWithoutNullStreams;
    // A program that stops reading is known by its ending.
    this.stdin = child.stdin.on("error", () => {});
    this.stdout = child.stdout;
    this.stderr = child.stderr;
    this.lifeline = child.stdio[3] as Duplex;
    this.closed = Promise.all([once(child, "exit"), once(child.stdout, "close"), once(child.stderr, "close")]);
    this.exited = readEnding(child.stdio[4] as Readable);
  }

  /** Ends the program and all that it has started. */
  kill(): void {
    for (const stream of [this.lifeline, this.stdin, this.stdout, this.stderr]) stream.destroy();
  }
}

async function readEnding(reports: Readable): Promise<Ending> {
  for await (const report of reports) {
    const [status, unread] = String(report).split(" ").map(Number);
    return { status: status!, stoppedReading: unread! > UNREAD_BYTES_ALLOWED };
  }
  // Something killed the whole group.
  return { status: 128 + constants.signals.SIGKILL, stoppedReading: false };
}
