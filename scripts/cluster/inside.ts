// The half of main.ts that runs in the cluster's namespaces: it starts the daemons, then runs the command.
// It stops nothing, because the kernel ends every process in the namespace once this one has ended.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { constants, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { archivePath, archiveRecordedClasses, recordingOptions } from "./class-archive.js";
import { type Cluster, type Daemon, daemonsOf, NAME_NODES, RESOURCE_MANAGERS, SUPERUSER, webUrl } from "./cluster.js";
import { run, startDaemon, writeDaemonScript } from "./processes.js";
import { setUpSecurity, superuserEnvironment } from "./security.js";
import { writeSiteFiles } from "./site-files.js";

const [description, command, ...args] = process.argv.slice(2) as [string, string, ...string[]];
const cluster: Cluster = JSON.parse(description);
const daemons = daemonsOf(cluster);
// The second of each pair is the active one, so every client meets a standby first.
const activeNameNode = NAME_NODES[cluster.ha ? 1 : 0];
const activeManager = RESOURCE_MANAGERS[cluster.ha ? 1 : 0];

try {
  await install();
  await Promise.all([startHdfs().then(() => startDaemon("jhs")), startYarn()]);
  await archiveRecordedClasses(cluster);
  console.error(`Hadoop ${cluster.version} is up after ${process.uptime().toFixed(0)} s. Logs: ${cluster.home}/logs`);
  process.on("SIGINT", () => {});
  const [status, signal] = await once(spawn(command, args, { stdio: "inherit" }), "exit");
  process.exit(status ?? 128 + constants.signals[signal as NodeJS.Signals]);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}

/** Lays out HADOOP_HOME so that Hadoop's default class path finds the jars. */
async function install(): Promise<void> {
  const { home } = cluster;
  for (const name of Object.keys(process.env)) if (name.startsWith("HADOOP_")) delete process.env[name];
  Object.assign(process.env, {
    JAVA_HOME: process.env.JAVA_HOME ?? dirname(dirname(realpathSync((await run("which", ["java"])).trim()))),
    HADOOP_HOME: home,
    HADOOP_COMMON_HOME: home,
    HADOOP_CONF_DIR: join(home, "etc/hadoop"),
    HADOOP_JARS: cluster.jars,
    HADOOP_CLASS_ARCHIVE: archivePath(cluster),
    PATH: `${fileURLToPath(new URL("bin", import.meta.url))}:${process.env.PATH}`,
  });
  // HDFS's web servers insist on the folders of their pages, which Maven does not carry.
  const folders = ["share/hadoop", "logs", "tmp", "shared-edits", "webapps/hdfs", "webapps/datanode"];
  for (const folder of folders) mkdirSync(join(home, folder), { recursive: true });
  symlinkSync(cluster.jars, join(home, "share/hadoop/common"));
  writeSiteFiles(cluster, process.env.HADOOP_CONF_DIR!);
  if (cluster.secure) await setUpSecurity(cluster);
  for (const daemon of daemons) {
    const options = [cluster.fullJit ? "-XX:TieredStopAtLevel=4" : "", ...recordingOptions(cluster, daemon.name)];
    const env = [`HADOOP_USER_NAME=${SUPERUSER}`, `HADOOP_OPTS=${options.join(" ")}`];
    if (cluster.secure && daemon.name.startsWith("nm"))
      env.push(`HADOOP_CLASSPATH=${home}/patch`, "HADOOP_USER_CLASSPATH_FIRST=true");
    writeDaemonScript(daemon.name, daemon.port, ["env", ...env, "hadoop", ...mainArguments(daemon)]);
  }
}

function mainArguments(daemon: Daemon): string[] {
  // All start at once, so each must try again soon when its peer is not up yet.
  const properties = { ...daemon.properties, "ipc.client.connect.retry.interval": 200 };
  return [`org.apache.hadoop.${daemon.mainClass}`, ...Object.entries(properties).map((pair) => `-D${pair.join("=")}`)];
}

/** Starts the daemons whose names match, and gives those names. */
async function startAll(pattern: RegExp): Promise<string[]> {
  const names = daemons.map(({ name }) => name).filter((name) => pattern.test(name));
  await Promise.all(names.map(startDaemon));
  return names;
}

async function startHdfs(): Promise<void> {
  await asSuperuser("hadoop", [...mainArguments(daemons[0]!), "-format", "-force"]);
  if (cluster.ha) cpSync(join(cluster.home, "nn1"), join(cluster.home, "nn2"), { recursive: true });
  const started = await startAll(/^(nn|dn)/);
  if (cluster.ha) await asSuperuser("hadoop", ["haadmin", "-transitionToActive", activeNameNode.id, "--forceactive"]);

  const url = webUrl(cluster, activeNameNode);
  await waitFor(started, `${url}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState`, /"NumLiveDataNodes" : 1/);
  const change = (path: string, query: string): Promise<string> => curl("PUT", `${url}/webhdfs/v1${path}?op=${query}`);
  for (const path of ["/tmp", "/tmp/hadoop-yarn/staging", "/tmp/hadoop-yarn/staging/history", "/tmp/logs"]) {
    await change(path, "MKDIRS&permission=1777");
  }
  const user = userInfo().username;
  await change(`/user/${user}`, "MKDIRS");
  await change(`/user/${user}`, `SETOWNER&owner=${user}`);
}

async function startYarn(): Promise<void> {
  const started = await startAll(/^(rm|nm)/);
  if (cluster.ha) await asSuperuser("hadoop", ["rmadmin", "-transitionToActive", activeManager.id, "--forceactive"]);
  await waitFor(started, `${webUrl(cluster, activeManager)}/ws/v1/cluster/metrics?`, /"activeNodes":"?2/);
}

function asSuperuser(program: string, args: string[]): Promise<string> {
  return run(program, args, superuserEnvironment(cluster));
}

function curl(method: string, url: string): Promise<string> {
  const options = [
    "-sS",
    "--fail-with-body",
    "--noproxy",
    "*",
    "--negotiate",
    "-u",
    ":",
    "-H",
    "Accept: application/json",
  ];
  return asSuperuser("curl", [...options, "-X", method, `${url}&user.name=${SUPERUSER}`]);
}

async function waitFor(started: string[], url: string, expected: RegExp): Promise<void> {
  for (const deadline = Date.now() + 180_000; ; await setTimeout(300)) {
    const answer = await curl("GET", url).catch(String);
    if (expected.test(answer)) return;
    for (const name of started) await run("daemon", ["check", name]);
    if (Date.now() > deadline) throw new Error(`${url} never showed ${expected}. Its last answer:\n${answer}`);
  }
}
