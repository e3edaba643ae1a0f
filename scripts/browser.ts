// Starts the built `howdah ui` and the machine's own Chromium, for the tests and the benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { Browser } from "playwright-core";
import { packageFile } from "../src/base/package-files.js";

export interface RunningUi {
  url: string;
  stop(): Promise<void>;
}

/** On a free port, unless `args` name one. */
export async function startUi(args: readonly string[] = [], env: NodeJS.ProcessEnv = {}): Promise<RunningUi> {
  const command = [packageFile("dist/cli.js"), "ui", "--port", "0", ...args];
  const child = spawn(process.execPath, command, { env: { ...process.env, ...env } });
  const [messages, closed] = [text(child.stderr), once(child, "close")];
  async function stop(): Promise<void> {
    child.kill();
    await closed;
  }
  for await (const url of createInterface(child.stdout)) return { url, stop };
  throw new Error(`howdah ui did not start: ${await messages}`);
}

/** The program that $CHROMIUM names, or else `chromium` on the PATH. */
export async function launchChromium(): Promise<Browser> {
  const name = process.env.CHROMIUM ?? "chromium";
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, name));
  const executablePath = candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`${name} was not found. Run .ci/browser-setup, or set CHROMIUM to a browser.`);
  const { chromium } = await import("playwright-core");
  const noNetwork = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return chromium.launch({ executablePath, args: ["--disable-gpu", noNetwork] });
}
