// Writes src/conf/hadoop-names.json, the names that the property warnings know, from Hadoop's own jars.
// Run it with `npx tsx scripts/hadoop-names.ts` to move to a new Hadoop. It needs what maven.ts needs, and `unzip`.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseConfigurationXml } from "../src/conf/xml-reader.js";
import { hadoopJars } from "./maven.js";

const DEFAULT_FILES = {
  "hadoop-common": "core-default.xml",
  "hadoop-hdfs": "hdfs-default.xml",
  "hadoop-yarn-common": "yarn-default.xml",
  "hadoop-mapreduce-client-core": "mapred-default.xml",
};

/** The code that runs with a job's configuration. Java compiles each name that it reads into its classes. */
const JOB_SIDE = [
  "hadoop-hdfs-client",
  "hadoop-yarn-client",
  "hadoop-mapreduce-client-core",
  "hadoop-mapreduce-client-app",
  "hadoop-mapreduce-client-jobclient",
  "hadoop-streaming",
];

const DAEMON_PREFIX =
  /^(yarn\.(nodemanager|resourcemanager|scheduler)|dfs\.(namenode|datanode|journalnode)|mapreduce\.(jobhistory|shuffle))\./;

/** Clients use these to find a daemon, log in to it and read what it leaves, in code that they share with it. */
const SHARED_WITH_CLIENTS =
  /address|hostname|principal|policy$|cluster-id|\.ha\.|\.connect|remote-app-log|done-dir|jhist|env-whitelist/;

/** Job-side code looks at these too, but setting them for a job changes nothing. */
const ONLY_LOOKED_AT =
  /^yarn\.(scheduler\.|nodemanager\.aux-services$)|^dfs\.namenode\.(name|edits|checkpoint|safemode|replication)\.|^dfs\.datanode\.(data|max)\./;

const folder = await hadoopJars();

function contents(artifact: string, entries: string): Buffer {
  const jar = readdirSync(folder).find((name) => name.replace(/-[\d.]+\.jar$/, "") === artifact)!;
  return execFileSync("unzip", ["-p", join(folder, jar), entries], { maxBuffer: 2 ** 28 });
}

/** The string constants that look like property names. In a class file, each has tag 1 and a 16-bit length. */
function namesInClasses(artifact: string): string[] {
  const classes = contents(artifact, "*.class").toString("latin1");
  return [...classes.matchAll(/(?<=\0(.))(?:mapreduce|yarn|dfs|stream)\.[\w.-]*[a-zA-Z\d]/gs)]
    .filter(([name, length]) => length!.charCodeAt(0) === name.length)
    .map(([name]) => name);
}

const documented = Object.entries(DEFAULT_FILES).flatMap(([artifact, file]) =>
  Object.keys(parseConfigurationXml(contents(artifact, file), file)),
);
const readByJobs = new Set(JOB_SIDE.flatMap(namesInClasses));
const isDaemonOnly = (name: string): boolean =>
  ONLY_LOOKED_AT.test(name) || (DAEMON_PREFIX.test(name) && !SHARED_WITH_CLIENTS.test(name) && !readByJobs.has(name));

const names = [...new Set([...documented, ...readByJobs])].sort();
const table = { daemonOnly: names.filter(isDaemonOnly), others: names.filter((name) => !isDaemonOnly(name)) };
writeFileSync(new URL("../src/conf/hadoop-names.json", import.meta.url), `${JSON.stringify(table, null, 2)}\n`);
