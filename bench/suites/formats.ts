// A group-by over the files that people export: each product's revenue, out of 100,000 products.
import { ordersAsCsv, ordersAsJsonLines } from "../data/orders.js";
import { duckdb } from "../engines/duckdb.js";
import { howdah } from "../engines/howdah.js";
import { nodeScript } from "../engines/node.js";
import { spark } from "../engines/spark.js";
import type { Suite } from "../row.js";

export const formats: Suite = {
  name: "formats",
  title: "JSON Lines and CSV",
  rows: [
    {
      name: "json-lines",
      title: "Group-by over JSON Lines, 1 GB",
      contenders: [
        howdah("revenue-json.ts", [ordersAsJsonLines]),
        spark("RevenueJson", [ordersAsJsonLines]),
        nodeScript("revenue-json.js", [ordersAsJsonLines]),
        duckdb([ordersAsJsonLines], (files) => revenueQuery(`read_ndjson(${files})`)),
      ],
      floors: { Spark: 2, "Node script": 2 },
    },
    {
      name: "csv",
      title: "Group-by over CSV, 1 GB",
      contenders: [
        howdah("revenue-csv.ts", [ordersAsCsv]),
        spark("RevenueCsv", [ordersAsCsv]),
        nodeScript("revenue-csv.js", [ordersAsCsv]),
        duckdb([ordersAsCsv], (files) => revenueQuery(`read_csv(${files})`)),
      ],
      floors: { Spark: 2, "Node script": 2 },
    },
  ],
};

function revenueQuery(orders: string): string {
  return `SELECT product, sum(quantity * cents) FROM ${orders} GROUP BY product`;
}
