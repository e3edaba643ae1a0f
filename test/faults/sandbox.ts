// A folder that holds all that a command reads and writes, and the means to run it there with faults.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cliPath } from "../support/cli.js";

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export interface Fault {
  /** One of the effects in inject.cjs. */
  kind: string;
  site: string;
  /** How many calls at the site pass before it strikes. */
  skip: number;
  /** From then on, it also strikes at every site that starts with this. */
  lasts?: string;
  onlyInWorker?: boolean;
  /** Where in the bytes, from 0 to 1. */
  place?: number;
  /** A rival's command. */
  args?: string[];
}

export function command(job: string, ...options: string[]) {
  return [cliPath, "run", `${beside("jobs.ts")}#${job}`, "in", "out", "-Dhowdah.local.workers=2", ...options];
}

export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "howdah-faults-")));

  constructor(hasEarlierOutput: boolean) {
    const lines = (file: number) => Array.from({ length: 40 }, (_, i) => `${10 + ((i * 7) % 23)} w${i % 5} f${file}\n`);
    for (const file of [0, 1, 2]) this.write(`in/${file}.txt`, lines(file).join(""));
    for (const name of hasEarlierOutput ? ["part-r-00000", "part-r-00009", "_SUCCESS"] : [])
      this.write(`out/${name}`, "earlier");
    mkdirSync(join(this.root, "tmp"));
  }

  /** With no faults, `calls` lists every call that the command made on the sandbox's files. */
  run(args: string[], faults: Fault[] = []) {
    const { root } = this;
    const trace = join(root, "trace");
    this.write("trace", "");
    const env = {
      PATH: process.env.PATH,
      TMPDIR: join(root, "tmp"),
      XDG_STATE_HOME: join(root, "state"),
      NODE_OPTIONS: `--require ${JSON.stringify(beside("inject.cjs"))}`,
      FAULTS: JSON.stringify({ root, faults, trace }),
    };
    const options = { cwd: root, env, encoding: "utf8", timeout: 100_000, killSignal: "SIGKILL" } as const;
    const { status, signal, stderr, error } = spawnSync(process.execPath, args, options);
    if (error) throw error;
    const events = readFileSync(trace, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    return {
      status,
      signal,
      stderr,
      counters: stderr.replaceAll(root, "").match(/^ {2}(read|mapped|wrote|counter) .*/gm),
      calls: events.filter(({ site }) => site) as { site: string; inWorker: boolean }[],
      struck: events.flatMap(({ struck }) => struck ?? []) as string[],
      rival: events.find(({ rival }) => rival)?.rival as { status: number; stderr: string } | undefined,
    };
  }

  /** A digest of each file, by name. Undefined if there is no such folder. */
  contents(folder = "out") {
    const path = join(this.root, folder);
    if (!existsSync(path)) return undefined;
    const digest = (file: string) =>
      statSync(file).isFile() && createHash("sha1").update(readFileSync(file)).digest("hex");
    return Object.fromEntries(this.below(folder).map((name) => [name, digest(join(path, name))]));
  }

  /** Pending output, and whatever a job has among the temporary files. */
  leftovers() {
    const pending = readdirSync(this.root).filter((name) => name.startsWith("."));
    return [...pending, ...this.below("tmp").filter((path) => /job_local|bundles\//.test(path))];
  }

  remove() {
    rmSync(this.root, { recursive: true });
  }

  private below(folder: string) {
    return readdirSync(join(this.root, folder), { recursive: true, encoding: "utf8" }).sort();
  }

  private write(name: string, text: string) {
    mkdirSync(dirname(join(this.root, name)), { recursive: true });
    writeFileSync(join(this.root, name), text);
  }
}
