// Runs the SQL in its argument. JavaScript, so that no compiler's start counts against DuckDB.
import { DuckDBConnection } from "@duckdb/node-api";

const connection = await DuckDBConnection.create();
await connection.run(process.argv[2]);
