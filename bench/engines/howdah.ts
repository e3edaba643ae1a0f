// howdah itself, as built in dist/ and run from its command line or as a library.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type { Dataset } from "../data/dataset.js";
import { benchPath } from "../machine.js";
import type { Contender, Engine, Paths } from "../row.js";

const engine: Engine = {
  name: "howdah",
  label: "howdah",
  async version() {
    const { version } = JSON.parse(readFileSync(benchPath("../package.json"), "utf8"));
    return `howdah ${version} on Node ${process.versions.node}`;
  },
};

const library: Engine = { ...engine, name: "library" };

/** Runs the file `job` of bench/jobs. */
export function howdah(job: string, inputs: Dataset[], ...options: string[]): Contender {
  return howdahCommand(inputs, (paths) => [
    "run",
    join(benchPath("jobs"), job),
    ...options,
    ...paths.inputs,
    paths.output,
  ]);
}

export function howdahCommand(inputs: Dataset[], args: (paths: Paths) => string[]): Contender {
  return { engine, inputs, command: async (paths) => [process.execPath, benchPath("../dist/cli.js"), ...args(paths)] };
}

/** Runs the file `job` of bench/jobs from a plain Node program, in a project that has howdah installed. */
export function howdahLibrary(job: string, inputs: Dataset[], ...options: string[]): Contender {
  async function command(paths: Paths): Promise<string[]> {
    const [file, name = "default"] = job.split("#");
    const module = join(paths.scratch, "job.mjs");
    await build({ entryPoints: [benchPath(`jobs/${file}`)], outfile: module, format: "esm" });
    mkdirSync(join(paths.scratch, "node_modules"));
    symlinkSync(benchPath(".."), join(paths.scratch, "node_modules/howdah"));
    const driver = benchPath("peers/node/driver.mjs");
    return [process.execPath, driver, `${module}#${name}`, ...options, ...paths.inputs, paths.output];
  }
  return { engine: library, label: "howdah as a library", inputs, command };
}
