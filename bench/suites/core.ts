// The engine's own work: counting, sorting and grouping text, from 10 KB up.
import { CLICK_COLUMNS, clicks } from "../data/clicks.js";
import type { Dataset } from "../data/dataset.js";
import { records, recordsBytes } from "../data/records.js";
import { chinese, pairWords, smallFiles, smallFilesJoined, tiny, words } from "../data/text.js";
import { duckdb, readTsv } from "../engines/duckdb.js";
import { gnuSort } from "../engines/gnu-sort.js";
import { hadoop } from "../engines/hadoop.js";
import { howdah } from "../engines/howdah.js";
import { spark } from "../engines/spark.js";
import { CORES } from "../machine.js";
import type { Contender, Suite } from "../row.js";

export const sortPeers: Contender[] = [
  hadoop("Sort", [records]),
  spark("Sort", [records]),
  duckdb([records], (files) => `SELECT line FROM ${readTsv(files)} ORDER BY line`),
  gnuSort([records]),
];

export const core: Suite = {
  name: "core",
  title: "Counting, sorting and grouping",
  rows: [
    {
      name: "word-count",
      title: "Word count, 1 GB, 500,000 words",
      contenders: wordCounts(words),
      floors: { Spark: 3 },
    },
    {
      name: "sort",
      title: "Sort, 1 GB of 100-byte lines",
      contenders: [howdah("sort.ts", [records]), ...sortPeers],
      floors: { Hadoop: 6, Spark: 6, "GNU sort": 2 },
      sorted: true,
    },
    {
      name: "sessions",
      title: "Sessions per user (secondary sort), 1 GB",
      contenders: [
        howdah("sessions.ts", [clicks]),
        hadoop("Sessions", [clicks]),
        spark("Sessions", [clicks]),
        duckdb([clicks], sessionsQuery),
      ],
      floors: { Spark: 2 },
    },
    {
      name: "word-pairs",
      title: "Word pairs, 256 MB, 21 million keys",
      contenders: [
        howdah("word-pairs.ts", [pairWords]),
        hadoop("WordPairs", [pairWords]),
        spark("WordPairs", [pairWords]),
        duckdb([pairWords], wordPairsQuery),
      ],
      floors: { Hadoop: 4, Spark: 4 },
    },
    {
      name: "chinese",
      title: "Word count of Chinese text, 256 MB",
      contenders: wordCounts(chinese),
      floors: { Spark: 3 },
    },
    {
      name: "small-files",
      title: "Word count of 10,000 small files, 64 MB",
      contenders: [
        ...smallWordCounts(smallFiles, CORES),
        { ...howdah("word-count.ts", [smallFilesJoined]), label: "howdah on one file" },
      ],
      floors: { Hadoop: 10, Spark: 10, "howdah on one file": 0.5 },
    },
    {
      name: "tiny",
      title: "A 10 KB job, start to exit",
      contenders: smallWordCounts(tiny, 1),
      floors: { Hadoop: 10 },
    },
    {
      name: "one-key",
      title: "One key that holds all the values, 1 GB",
      contenders: [howdah("one-key.ts", [records])],
      floors: {},
      expected: (scale) => `bytes\t${recordsBytes(scale)}\n`,
    },
  ],
};

function wordCounts(text: Dataset, forHadoop = {}, forSpark = {}): Contender[] {
  return [
    howdah("word-count.ts", [text]),
    hadoop("WordCount", [text], forHadoop),
    spark("WordCount", [text], forSpark),
    duckdb([text], wordCountQuery),
  ];
}

/** Every map task allocates its buffers afresh, so small ones suit small files. */
function smallWordCounts(text: Dataset, reducers: number): Contender[] {
  return wordCounts(
    text,
    { "mapreduce.job.reduces": reducers, "mapreduce.task.io.sort.mb": 1, "io.file.buffer.size": 8192 },
    { "spark.default.parallelism": reducers, "spark.shuffle.file.buffer": "32k" },
  );
}

function wordCountQuery(files: string): string {
  return `SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) word FROM ${readTsv(files)}) GROUP BY word`;
}

function wordPairsQuery(files: string): string {
  return `
    WITH lines AS (SELECT string_split(line, ' ') words FROM ${readTsv(files)}),
      pairs AS (SELECT unnest(words[:-2]) || ' ' || unnest(words[2:]) pair FROM lines)
    SELECT pair, count(*) FROM pairs GROUP BY pair`;
}

function sessionsQuery(files: string): string {
  return `
    WITH pauses AS (
      SELECT id, time - lag(time) OVER (PARTITION BY id ORDER BY time) pause FROM ${readTsv(files, CLICK_COLUMNS)})
    SELECT id, count(*) FILTER (pause IS NULL OR pause > 30 * 60 * 1000) FROM pauses GROUP BY id`;
}
