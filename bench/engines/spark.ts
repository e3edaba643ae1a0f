// Spark's RDD API in local mode, on every core. The jobs are in peers/spark.
import { mavenJars } from "../../scripts/maven.js";
import type { Dataset } from "../data/dataset.js";
import { CORES } from "../machine.js";
import type { Contender, Engine } from "../row.js";
import { javaCommand, javaVersion } from "./java.js";

const VERSION = "4.3.0";
const COORDINATES = [`org.apache.spark:spark-core_2.13:${VERSION}`, "com.univocity:univocity-parsers:2.9.1"];

/** Spark and Kryo reach into these packages of the JDK. */
const OPENED = ["java.lang", "java.lang.invoke", "java.io", "java.net", "java.nio", "java.util", "sun.nio.ch"];

type Properties = Record<string, string | number | boolean>;

const TUNING: Properties = {
  "spark.master": `local[${CORES}]`,
  "spark.default.parallelism": 4 * CORES,
  "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
  "spark.kryo.referenceTracking": false,
  // The shuffle crosses no network.
  "spark.shuffle.compress": false,
  "spark.shuffle.spill.compress": false,
  "spark.shuffle.file.buffer": "1m",
  "spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version": 2,
  "spark.ui.enabled": false,
  "spark.driver.host": "127.0.0.1",
  "spark.driver.bindAddress": "127.0.0.1",
};

const engine: Engine = {
  name: "spark",
  label: "Spark",
  version: async () => `Spark ${VERSION} on ${await javaVersion()}`,
};

/** Runs the class `job` of peers/spark. */
export function spark(job: string, inputs: Dataset[], properties: Properties = {}): Contender {
  return {
    engine,
    inputs,
    command: async (paths) => [
      "env",
      "SPARK_LOCAL_IP=127.0.0.1",
      ...(await javaCommand("spark", await mavenJars(`spark-${VERSION}`, COORDINATES), paths.scratch)),
      ...OPENED.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
      ...Object.entries({ ...TUNING, ...properties }).map(([key, value]) => `-D${key}=${value}`),
      job,
      ...paths.inputs,
      paths.output,
    ],
  };
}
