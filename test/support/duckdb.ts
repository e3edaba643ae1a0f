// DuckDB, as another program's opinion of the files that howdah reads and writes.
import { DuckDBInstance } from "@duckdb/node-api";

/** Runs `sql` and gives its rows, with 64-bit numbers as strings. */
export async function duckdb(sql: string) {
  const instance = await DuckDBInstance.create(":memory:", { threads: "1", autoinstall_known_extensions: "false" });
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRowObjectsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
