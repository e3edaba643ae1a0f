// The jobs that come after word count: a join, a global sort, an index, and Streaming.
import { CLICK_COLUMNS, clicks, USER_COLUMNS, users } from "../data/clicks.js";
import { records } from "../data/records.js";
import { documents, tiny, words } from "../data/text.js";
import { duckdb, readTsv } from "../engines/duckdb.js";
import { hadoop, hadoopTool } from "../engines/hadoop.js";
import { howdah, howdahCommand } from "../engines/howdah.js";
import { spark } from "../engines/spark.js";
import { benchPath, CORES } from "../machine.js";
import type { Paths, Suite } from "../row.js";
import { sortPeers } from "./core.js";

export const patterns: Suite = {
  name: "patterns",
  title: "Joins, total order, indexes and Streaming",
  rows: [
    {
      name: "join",
      title: "Reduce-side join of 1 GB of clicks to 900,000 users",
      contenders: [
        howdahCommand([users, clicks], ({ inputs: [right, left], output }) => [
          "run",
          benchPath("jobs/join.ts"),
          ...["-D", `mapreduce.job.reduces=${CORES}`],
          ...[`left=${left}`, `right=${right}`, output],
        ]),
        hadoop("Join", [users, clicks]),
        spark("Join", [users, clicks]),
        duckdb([users, clicks], joinQuery),
      ],
      floors: { Hadoop: 3, Spark: 3 },
    },
    {
      name: "total-order",
      title: "Total-order sort into several parts, 1 GB",
      contenders: [howdah("total-order.ts", [records], "-D", `mapreduce.job.reduces=${2 * CORES}`), ...sortPeers],
      floors: { Hadoop: 3, Spark: 3 },
      sorted: true,
    },
    {
      name: "inverted-index",
      title: "Inverted index, 1 GB",
      contenders: [
        howdah("inverted-index.ts", [documents], "-D", `mapreduce.job.reduces=${CORES}`),
        hadoop("InvertedIndex", [documents]),
        spark("InvertedIndex", [documents]),
        duckdb([documents], invertedIndexQuery),
      ],
      floors: { Hadoop: 2, Spark: 2 },
    },
    {
      name: "chain",
      title: "A 10 KB job, then ten further steps",
      contenders: [
        howdah("chain.ts", [tiny], "-D", "chain.steps=10"),
        { ...howdah("chain.ts", [tiny], "-D", "chain.steps=0"), label: "howdah with no further step" },
      ],
      floors: {},
    },
    {
      name: "streaming",
      title: "Streaming word count with awk, 1 GB",
      contenders: [
        howdahCommand([words], (paths) => ["streaming", ...awkWordCount(paths)]),
        hadoopTool("org.apache.hadoop.streaming.HadoopStreaming", [words], awkWordCount),
      ],
      floors: { Hadoop: 2 },
    },
  ],
};

function awkWordCount({ inputs, output }: Paths): string[] {
  return [
    ...inputs.flatMap((input) => ["-input", input]),
    ...["-output", output],
    ...["-file", benchPath("jobs/words.awk"), "-file", benchPath("jobs/sum.awk")],
    ...["-mapper", "awk -f words.awk", "-combiner", "awk -f sum.awk", "-reducer", "awk -f sum.awk"],
  ];
}

function joinQuery(userFiles: string, clickFiles: string): string {
  return `
    SELECT id, country, page
    FROM ${readTsv(userFiles, USER_COLUMNS)} users JOIN ${readTsv(clickFiles, CLICK_COLUMNS)} clicks USING (id)`;
}

function invertedIndexQuery(files: string): string {
  return `
    WITH postings AS (
      SELECT id, unnest(list_distinct(string_split(text, ' '))) word FROM ${readTsv(files, "id: 'INT', text: 'VARCHAR'")})
    SELECT word, array_to_string(list_sort(list(id)), ',') FROM postings GROUP BY word`;
}
