// Hadoop's local job runner, given every core. The jobs are in peers/hadoop.
import { HADOOP_VERSION, hadoopJars } from "../../scripts/maven.js";
import { KB, MB } from "../../src/base/display.js";
import type { Dataset } from "../data/dataset.js";
import { CORES, PEER_MEMORY_MB } from "../machine.js";
import type { Contender, Engine, Paths } from "../row.js";
import { javaCommand, javaVersion } from "./java.js";

type Properties = Record<string, string | number>;

const engine: Engine = {
  name: "hadoop",
  label: "Hadoop",
  version: async () => `Hadoop ${HADOOP_VERSION} on ${await javaVersion()}`,
};

const TASK_MEMORY_MB = Math.floor(PEER_MEMORY_MB / 2 / CORES);

const TUNING: Properties = {
  "mapreduce.local.map.tasks.maximum": CORES,
  "mapreduce.local.reduce.tasks.maximum": CORES,
  "mapreduce.job.reduces": CORES,
  // A split's output fits the sort buffer, so a map task spills once and merges nothing.
  "mapreduce.task.io.sort.mb": Math.min(400, TASK_MEMORY_MB),
  "mapreduce.map.sort.spill.percent": 0.99,
  "mapreduce.task.io.sort.factor": 100,
  // Reducers share one heap here, and keep their input in it.
  "mapreduce.reduce.memory.totalbytes": TASK_MEMORY_MB * MB,
  "mapreduce.reduce.input.buffer.percent": 1,
  "mapreduce.reduce.shuffle.merge.percent": 0.95,
  "io.file.buffer.size": 128 * KB,
  "mapreduce.fileoutputcommitter.algorithm.version": 2,
  "mapreduce.client.completion.pollinterval": 20,
  "mapreduce.client.progressmonitor.pollinterval": 20,
};

/** Runs the class `job` of peers/hadoop. */
export function hadoop(job: string, inputs: Dataset[], properties: Properties = {}): Contender {
  return hadoopTool(job, inputs, (paths) => [...paths.inputs, paths.output], properties);
}

/** Runs a main class that takes Hadoop's generic options. */
export function hadoopTool(
  mainClass: string,
  inputs: Dataset[],
  args: (paths: Paths) => string[],
  properties: Properties = {},
): Contender {
  return {
    engine,
    inputs,
    async command(paths) {
      const folders = { "hadoop.tmp.dir": paths.scratch, "mapreduce.jobtracker.staging.root.dir": paths.scratch };
      const options = Object.entries({ ...TUNING, ...folders, ...properties }).map(
        ([key, value]) => `-D${key}=${value}`,
      );
      return [
        ...(await javaCommand("hadoop", await hadoopJars(), paths.scratch)),
        mainClass,
        ...options,
        ...args(paths),
      ];
    },
  };
}
