// The properties of jobs, their tasks and the local runner.
import { booleanProperty, durationProperty, intProperty, listProperty, optionalStringProperty } from "../property.js";

export const jobProperties = {
  name: optionalStringProperty("mapreduce.job.name", "The job's name. By default, its definition's or its file's."),
  reduces: intProperty("mapreduce.job.reduces", 1, "The number of reducers. With 0, map output is the job's output.", {
    min: 0,
    max: 100_000,
  }),
  mapAttempts: intProperty("mapreduce.map.maxattempts", 4, "How often a map task is tried.", { min: 1 }),
  reduceAttempts: intProperty("mapreduce.reduce.maxattempts", 4, "How often a reduce task is tried.", { min: 1 }),
  timeout: durationProperty(
    "mapreduce.task.timeout",
    600_000,
    "An attempt that makes no progress for this long fails. 0 means never.",
  ),
  sortMegabytes: intProperty(
    "mapreduce.task.io.sort.mb",
    100,
    "Each task's memory for sorting, combining and merging, in MB.",
    { min: 1, max: 1536 },
  ),
  mergeFactor: intProperty("mapreduce.task.io.sort.factor", 400, "The most runs that one merge reads at once.", {
    min: 2,
    differs: "A run needs only 32 KB while it is merged, and a wide merge saves whole passes over the data.",
  }),
  maxCounters: intProperty("mapreduce.job.counters.max", 120, "The most counters that a job may create.", { min: 0 }),
  badRecords: intProperty(
    "howdah.bad.records.max",
    0,
    "How many records that cannot be parsed, or on which the mapper throws, are set aside in `_rejected/`.",
    { min: 0 },
  ),
  packFiles: booleanProperty(
    "howdah.input.pack",
    undefined,
    "Whether small files share map tasks. By default they do from 100 files on, if no output can change.",
  ),
  workers: intProperty("howdah.local.workers", undefined, "Local worker threads. By default, one for each core.", {
    min: 1,
  }),
  inline: booleanProperty("howdah.local.inline", false, "Runs tasks on the main thread. `--inline` sets it."),
  heapMegabytes: intProperty(
    "howdah.local.heap.mb",
    undefined,
    "The limit of each local worker's JavaScript heap, in MB. By default, Node's.",
    { min: 16 },
  ),
  scratchFolders: listProperty(
    "mapreduce.cluster.local.dir",
    [],
    "Folders for a local job's sorted runs, used in turn. By default, a private one in the temporary folder.",
    { differs: "The default is private to the user, and avoids a temporary folder that is kept in RAM." },
  ),
  localStagingRoot: optionalStringProperty(
    "mapreduce.jobtracker.staging.root.dir",
    "Where local jobs are staged. By default, a private folder in the temporary folder.",
    { differs: "The default is private to the user." },
  ),
};
