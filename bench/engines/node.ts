// The script that a Node user would write without howdah: one thread, `readline` and a `Map`.
import type { Dataset } from "../data/dataset.js";
import { dataFiles } from "../digest.js";
import { benchPath } from "../machine.js";
import type { Contender, Engine } from "../row.js";

const engine: Engine = {
  name: "node",
  label: "Node script",
  version: async () => `scripts on Node ${process.versions.node}`,
};

/** Runs the file `script` of peers/node, with the input's files and then the output as its arguments. */
export function nodeScript(script: string, inputs: Dataset[]): Contender {
  const node = [process.execPath, benchPath(`peers/node/${script}`)];
  return { engine, inputs, command: async (paths) => [...node, ...paths.inputs.flatMap(dataFiles), paths.output] };
}
