// Runs the programs that set a cluster up, and starts its daemons through bin/daemon, as tests do.

import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

/** What the program printed. If it fails, the error holds its stderr. */
export async function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { env: { ...process.env, ...env } })).stdout;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new Error(`${program} is not installed. .ci/cluster-setup installs what the cluster needs.`);
  }
}

/** Teaches bin/daemon how to start `name`, and which port shows that it is up. */
export function writeDaemonScript(name: string, port: number, command: string[]): void {
  const folder = join(process.env.HADOOP_HOME!, "daemons");
  const quoted = command.map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.sh`), `port=${port}\ncommand=(${quoted.join(" ")})\n`);
}

export async function startDaemon(name: string): Promise<void> {
  await run("daemon", ["start", name]);
}
