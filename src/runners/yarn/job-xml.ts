// What job.xml holds: the job's and the site's properties, changed so that the stock application master runs a Pipes
// job whose keys and values are opaque bytes. The task's own code reads its properties from task.json instead.
import { KB, MB } from "../../base/display.js";
import type { Configuration } from "../../conf/configuration.js";
import { jobProperties } from "../../conf/properties/job.js";
import { outputProperties } from "../../conf/properties/output.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import { inputBytes, type JobPlan } from "../plan.js";
import { containerShares, leanJavaOptions, type TaskKind } from "./containers.js";
import { cacheProperties, type Resource } from "./resources.js";

const PIPES = "org.apache.hadoop.mapred.pipes";
const BYTES = "org.apache.hadoop.io.BytesWritable";

const AS_PIPES_JOB = {
  "mapred.map.runner.class": `${PIPES}.PipesMapRunner`,
  "mapred.reducer.class": `${PIPES}.PipesReducer`,
  "mapred.partitioner.class": `${PIPES}.PipesPartitioner`,
  "mapred.input.format.class": `${PIPES}.PipesNonJavaInputFormat`,
  "mapred.output.format.class": "org.apache.hadoop.mapred.lib.NullOutputFormat",
  "mapred.mapper.new-api": false,
  "mapred.reducer.new-api": false,
  "mapreduce.job.output.key.class": BYTES,
  "mapreduce.job.output.value.class": BYTES,
  "mapreduce.pipes.executable.interpretor": "/bin/bash",
  "hadoop.http.filter.initializers": "org.apache.hadoop.yarn.server.webproxy.amfilter.AmFilterInitializer",
  // With version 2, a failed job leaves the files of the tasks that had finished.
  "mapreduce.fileoutputcommitter.algorithm.version": 1,
  "mapreduce.job.ubertask.enable": false,
  "mapreduce.jobhistory.jhist.format": "json",
  // Node does these, where the job asks for them.
  "mapreduce.map.output.compress": false,
  "mapreduce.task.profile": false,
};

/** They would make the JVM treat our blocks as the job's records. */
const ABOUT_RECORDS =
  /^(mapred\.(combiner|output\.committer)\.class|mapreduce\.(job\.jar|pipes\..*|map\.output\.(key|value)\.class|job\.(output|combiner)\..*comparator\.class|job\.(map|combine|reduce|partitioner|inputformat|outputformat)\.class))$/;

/** Up to this many tasks, the master and its tasks talk more often than Hadoop's defaults allow for a large job. */
const SMALL_JOB_TASKS = 1000;
const QUICK_TURNS = {
  "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 250,
  "mapreduce.task.progress-report.interval": 1000,
};

/** Node times its own attempt out, and can say on which record. The master's limit is for a Node that is stuck. */
const TIMEOUT_MARGIN_MS = 90_000;

const MIN_JAVA_SORT_MB = 16;

export function isSmallJob({ maps, reduces }: JobPlan): boolean {
  return maps.length + reduces <= SMALL_JOB_TASKS;
}

export function jobXmlProperties(
  plan: JobPlan,
  outputFolder: string,
  resources: readonly Resource[],
): Record<string, string> {
  const { conf } = plan;
  const timeout = conf.read(jobProperties.timeout);
  const own = Object.entries(conf.snapshot()).filter(([name]) => !ABOUT_RECORDS.test(name));
  const properties = {
    // By default the JVM would write our pieces 4 KB at a time.
    "io.file.buffer.size": 128 * KB,
    ...(isSmallJob(plan) && QUICK_TURNS),
    ...Object.fromEntries(own),
    ...AS_PIPES_JOB,
    ...cacheProperties(resources),
    ...containerProperties("map", conf),
    ...containerProperties("reduce", conf),
    [outputProperties.folder.name]: outputFolder,
    [jobProperties.timeout.name]: timeout && timeout + TIMEOUT_MARGIN_MS,
    [yarnProperties.priority.name]: conf.read(yarnProperties.priority),
    [jobProperties.sortMegabytes.name]: javaSortMegabytes(plan),
    [jobProperties.mergeFactor.name]: 100,
    "mapreduce.job.dir": plan.stagingFolder,
    // The default of 10 MB allows only some 100,000 maps.
    "mapreduce.job.split.metainfo.maxsize": -1,
  };
  return Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, String(value)]));
}

/** Enough that a map's output is usually written once, and not spilled and merged. More would only slow its start. */
function javaSortMegabytes({ maps, conf }: JobPlan): number {
  const largestInput = maps[0] ? inputBytes(maps[0]) / MB : 0;
  return Math.floor(Math.min(MIN_JAVA_SORT_MB + 1.5 * largestInput, 0.4 * containerShares("map", conf).javaHeap));
}

function containerProperties(kind: TaskKind, conf: Configuration): Record<string, string | number> {
  const { property, total, javaHeap } = containerShares(kind, conf);
  const name = `mapreduce.${kind}.java.opts`;
  // A heap size in the options was meant for a JVM that has the container to itself.
  const given = conf.get(name, conf.get("mapred.child.java.opts", "")).replace(/-Xm[sx]\S+/g, "");
  const lean = leanJavaOptions(`${conf.get(`mapreduce.admin.${kind}.child.java.opts`, "")} ${given}`);
  return { [property]: total, [name]: `${lean} ${given} -Xmx${javaHeap}m` };
}
