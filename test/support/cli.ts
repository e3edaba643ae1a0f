// Runs the built `howdah` command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const cliPath = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Starts the command in `cwd`. `ended` gives its exit status and what it printed. */
export function startHowdah(cwd: string, args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], { cwd, env: { ...process.env, ...env } });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
    ([stdout, stderr, [status]]) => ({ status, stdout, stderr }),
  );
  return { child, ended };
}

export function howdah(cwd: string, args: string[], env: Record<string, string> = {}) {
  return startHowdah(cwd, args, env).ended;
}
