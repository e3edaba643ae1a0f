// The contenders that run inside `npm run cluster`. Inputs go to HDFS before the clock starts, and outputs come back
// after it stops.
import { basename, join } from "node:path";
import { HADOOP_VERSION, hadoopJars } from "../../scripts/maven.js";
import type { Dataset } from "../data/dataset.js";
import { benchPath, firstLineOf } from "../machine.js";
import type { Contender, Engine, Paths } from "../row.js";
import { howdahCommand } from "./howdah.js";
import { compilePeer, javaVersion } from "./java.js";

type Properties = Record<string, string | number | boolean>;

/** From the input and the output on HDFS. */
type Arguments = (input: string, output: string, local: Paths) => Promise<string[]> | string[];

const CLI = benchPath("../dist/cli.js");
const OUTPUT = "/tmp/bench/output";

const engine: Engine = {
  name: "hadoop-yarn",
  label: "Hadoop",
  version: async () => `Hadoop ${HADOOP_VERSION} on YARN and ${await javaVersion()}`,
};

const FOR_ALL: Properties = {
  "mapreduce.map.memory.mb": 2048,
  "mapreduce.reduce.memory.mb": 2048,
  // With so few cores, a second attempt or an early reducer only takes time from the maps.
  "mapreduce.map.speculative": false,
  "mapreduce.reduce.speculative": false,
  "mapreduce.job.reduce.slowstart.completedmaps": 1,
};

const FOR_HADOOP: Properties = {
  "mapreduce.map.java.opts": "-Xmx1200m -XX:+UseParallelGC",
  "mapreduce.reduce.java.opts": "-Xmx1400m -XX:+UseParallelGC",
  // A split's output fits the sort buffer, so a map task spills once and merges nothing.
  "mapreduce.task.io.sort.mb": 600,
  "mapreduce.map.sort.spill.percent": 0.99,
  "mapreduce.task.io.sort.factor": 100,
  "io.file.buffer.size": 131_072,
  "mapreduce.client.progressmonitor.pollinterval": 200,
};

const defines = (properties: Properties): string[] => Object.entries(properties).map((pair) => `-D${pair.join("=")}`);
const fsCommand = (...args: string[]): Promise<string> => firstLineOf(process.execPath, CLI, "fs", ...args);
const uploads = new Map<string, Promise<string>>();

let warm: Promise<unknown> | undefined;

/** Or the first contender would pay for the daemons' first job. howdah also leaves its Node on the nodes. */
function warmUp(): Promise<unknown> {
  const wordCount = ["wordcount", "-Dmapreduce.job.reduces=3", "/tmp/bench/LICENSE"];
  warm ??= fsCommand("mkdir", "-p", "/tmp/bench")
    .then(() => fsCommand("put", benchPath("../LICENSE"), "/tmp/bench"))
    .then(() => firstLineOf(process.execPath, CLI, "example", ...wordCount, "/tmp/bench/warm-howdah"))
    .then(() => firstLineOf("hadoop", "examples", ...wordCount, "/tmp/bench/warm-java"));
  return warm;
}

function uploaded(folder: string): Promise<string> {
  if (!process.env.HADOOP_JARS) throw new Error("Run this suite inside a cluster: npm run cluster -- --full-jit ...");
  const target = `/tmp/bench/${basename(folder)}`;
  if (!uploads.has(folder))
    uploads.set(
      folder,
      warmUp().then(() => fsCommand("put", folder, target)),
    );
  return uploads.get(folder)!.then(() => target);
}

async function collect({ output }: Paths): Promise<void> {
  await fsCommand("get", OUTPUT, output);
  await fsCommand("rm", "-r", "-skipTrash", OUTPUT);
}

export function howdahOnCluster(input: Dataset, args: Arguments): Contender {
  return {
    ...howdahCommand([input], () => []),
    command: async (paths) => [process.execPath, CLI, ...(await args(await uploaded(paths.inputs[0]!), OUTPUT, paths))],
    collect,
  };
}

export function hadoopOnCluster(label: string, input: Dataset, args: Arguments): Contender {
  const command = async (paths: Paths): Promise<string[]> => [
    "hadoop",
    ...(await args(await uploaded(paths.inputs[0]!), OUTPUT, paths)),
  ];
  return { engine, label, inputs: [input], command, collect };
}

/** Runs the file `job` of bench/jobs. */
export function howdahJob(job: string, input: Dataset, properties: Properties): Contender {
  const options = defines({ ...FOR_ALL, ...properties });
  return howdahOnCluster(input, (from, to) => ["run", benchPath(`jobs/${job}`), ...options, from, to]);
}

/** Runs the class `job` of peers/hadoop. */
export function javaJob(job: string, input: Dataset, properties: Properties): Contender {
  return hadoopOnCluster("Java", input, async (from, to, { scratch }) => {
    const jar = join(scratch, "job.jar");
    await firstLineOf("jar", "cf", jar, "-C", await compilePeer("hadoop", await hadoopJars()), ".");
    return [
      "jar",
      jar,
      job,
      ...defines({ ...FOR_ALL, ...FOR_HADOOP, ...properties, "mapreduce.job.jar": jar }),
      from,
      to,
    ];
  });
}

/** `steps` gives the role in peers/node/streaming.js of the mapper, and of any combiner and reducer. */
export function streamingJob(steps: Record<string, string>, input: Dataset, properties: Properties): Contender {
  const script = benchPath("peers/node/streaming.js");
  return hadoopOnCluster("Streaming", input, (from, to) => [
    ...["streaming", ...defines({ ...FOR_ALL, ...FOR_HADOOP, ...properties }), "-input", from, "-output", to],
    ...Object.entries(steps).flatMap(([step, role]) => [`-${step}`, `${process.execPath} ${script} ${role}`]),
  ]);
}
