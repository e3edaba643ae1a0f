// howdah itself, as built in dist/ and run from its command line.
import { readFileSync } from "node:fs";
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

/** Runs the file `job` of bench/jobs. */
export function howdah(job: string, inputs: Dataset[], ...options: string[]): Contender {
  return howdahCommand(inputs, (paths) => ["run", benchPath(`jobs/${job}`), ...options, ...paths.inputs, paths.output]);
}

export function howdahCommand(inputs: Dataset[], args: (paths: Paths) => string[]): Contender {
  return { engine, inputs, command: async (paths) => [process.execPath, benchPath("../dist/cli.js"), ...args(paths)] };
}
