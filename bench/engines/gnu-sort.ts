// GNU sort, comparing bytes, on every core.
import type { Dataset } from "../data/dataset.js";
import { dataFiles } from "../digest.js";
import { CORES, firstLineOf, PEER_MEMORY_MB } from "../machine.js";
import type { Contender, Engine } from "../row.js";

const engine: Engine = {
  name: "sort",
  label: "GNU sort",
  version: async () => `GNU sort ${(await firstLineOf("sort", "--version")).split(" ").at(-1)}`,
};

export function gnuSort(inputs: Dataset[]): Contender {
  const sort = ["env", "LC_ALL=C", "sort", `--parallel=${CORES}`, `--buffer-size=${PEER_MEMORY_MB}M`];
  return {
    engine,
    inputs,
    command: async (paths) => [...sort, `--output=${paths.output}`, ...paths.inputs.flatMap(dataFiles)],
  };
}
