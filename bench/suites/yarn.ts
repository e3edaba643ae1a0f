// The same work on YARN and HDFS. It runs only when it is named, inside `npm run cluster`.
import { records, recordsBytes } from "../data/records.js";
import { words } from "../data/text.js";
import { hadoopOnCluster, howdahJob, howdahOnCluster, javaJob, streamingJob } from "../engines/cluster.js";
import { CORES } from "../machine.js";
import type { Contender, Suite } from "../row.js";

const counting = { "mapreduce.job.reduces": CORES };
// Streaming cannot sample keys, so all three sort into one part.
const sorting = { "mapreduce.job.reduces": 1 };
// Streaming would otherwise end each line with a tab.
const splitAtSpace = { "stream.map.output.field.separator": " ", "mapreduce.output.textoutputformat.separator": " " };

/** It leaves its output on this machine. */
const reading = (contender: Contender): Contender => ({ ...contender, collect: undefined });

export const yarn: Suite = {
  name: "yarn",
  title: "On YARN (CPU time and memory are the client's alone)",
  onRequest: true,
  rows: [
    {
      name: "yarn-word-count",
      title: "Word count, 1 GB",
      contenders: [
        howdahJob("word-count.ts", words, counting),
        javaJob("WordCount", words, counting),
        streamingJob({ mapper: "words", combiner: "sum", reducer: "sum" }, words, counting),
      ],
      floors: { Java: 2, Streaming: 2 },
    },
    {
      name: "yarn-sort",
      title: "Sort, 1 GB of 100-byte lines",
      contenders: [
        howdahJob("sort.ts", records, sorting),
        javaJob("Sort", records, sorting),
        streamingJob({ mapper: "lines" }, records, { ...sorting, ...splitAtSpace }),
      ],
      floors: { Java: 1, Streaming: 2 },
      sorted: true,
    },
    {
      name: "hdfs-write",
      title: "Write 1 GB to HDFS",
      contenders: [
        howdahOnCluster(records, (_from, to, { inputs }) => ["fs", "put", inputs[0]!, to]),
        hadoopOnCluster("Java", records, (_from, to, { inputs }) => ["fs", "-put", inputs[0]!, to]),
      ],
      floors: {},
      bytes: recordsBytes(1),
    },
    {
      name: "hdfs-read",
      title: "Read 1 GB from HDFS",
      contenders: [
        reading(howdahOnCluster(records, (from, _to, { output }) => ["fs", "get", from, output])),
        reading(hadoopOnCluster("Java", records, (from, _to, { output }) => ["fs", "-get", from, output])),
      ],
      floors: {},
      bytes: recordsBytes(1),
    },
  ],
};
