// DuckDB, which runs no user code and so marks the ceiling.
import type { Dataset } from "../data/dataset.js";
import { benchPath, CORES, PEER_MEMORY_MB } from "../machine.js";
import type { Contender, Engine } from "../row.js";

const engine: Engine = {
  name: "duckdb",
  label: "DuckDB",
  version: async () => `DuckDB ${(await import("@duckdb/node-api")).version().replace(/^v/, "")}`,
};

/** Writes the query's rows as tab-separated lines. `query` gets each input's files as an SQL string. */
export function duckdb(inputs: Dataset[], query: (...files: string[]) => string): Contender {
  return {
    engine,
    inputs,
    async command(paths) {
      const rows = query(...paths.inputs.map((folder) => sqlString(`${folder}/*`)));
      const script = `
        SET threads = ${CORES};
        SET memory_limit = '${PEER_MEMORY_MB}MiB';
        SET preserve_insertion_order = false;
        COPY (${rows}) TO ${sqlString(paths.output)} (FORMAT csv, DELIMITER '\t', QUOTE '', HEADER false)`;
      return [process.execPath, benchPath("peers/node/duckdb.js"), script];
    },
  };
}

/** SQL that reads tab-separated files, given their columns as `name: 'TYPE', ...`. By default, whole lines. */
export function readTsv(files: string, columns = "line: 'VARCHAR'"): string {
  return `read_csv(${files}, columns = {${columns}}, delim = '\t', quote = '', header = false, auto_detect = false)`;
}

function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
