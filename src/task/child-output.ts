// A child process that inherits stdout writes past the thread that started it. This points it at the attempt's log.
import { syncBuiltinESMExports } from "node:module";

const STARTERS = ["spawn", "spawnSync", "execSync", "execFileSync", "fork"] as const;

interface Options {
  readonly stdio?: unknown;
  readonly silent?: boolean;
}

/** From now on, this thread's children get `logFile()` wherever they would have got its stdout or stderr. */
export function redirectChildren(logFile: () => number): void {
  const module = process.getBuiltinModule("node:child_process");
  for (const name of STARTERS) {
    const start = module[name] as (...args: unknown[]) => unknown;
    function redirected(...args: unknown[]): unknown {
      const found = args.findIndex((arg, i) => i > 0 && typeof arg === "object" && arg && !Array.isArray(arg));
      const at = found >= 0 ? found : args.findLastIndex((arg) => arg !== undefined) + 1;
      const options = (args[at] ?? {}) as Options;
      const streams = streamsOf(options, name === "fork");
      if (streams) args[at] = { ...options, stdio: streams.map((each, fd) => (isOwn(each, fd) ? logFile() : each)) };
      return start(...args);
    }
    Object.assign(module, { [name]: redirected });
  }
  syncBuiltinESMExports();
}

/** Undefined where nothing is inherited. */
function streamsOf({ stdio, silent }: Options, isFork: boolean): unknown[] | undefined {
  if (Array.isArray(stdio)) return stdio;
  if ((stdio ?? (isFork && !silent ? "inherit" : "pipe")) !== "inherit") return undefined;
  return ["inherit", "inherit", "inherit", ...(isFork ? ["ipc"] : [])];
}

function isOwn(stream: unknown, fd: number): boolean {
  return fd > 0 && ["inherit", 1, 2, process.stdout, process.stderr].includes(stream as string);
}
