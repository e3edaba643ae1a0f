// The test cluster's HADOOP_CONF_DIR. It stays close to a stock one: class paths and memory checks are Hadoop's defaults.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { archivePath } from "./class-archive.js";
import { type Cluster, HISTORY_SERVER, NAME_NODES, type Properties, RESOURCE_MANAGERS } from "./cluster.js";
import { securityProperties } from "./security.js";

const LOG4J = `log4j.rootLogger=\${hadoop.root.logger},console
hadoop.root.logger=INFO
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d{HH:mm:ss.SSS} %p %c{1}: %m%n
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
`;

const CAPACITY_SCHEDULER = {
  "yarn.scheduler.capacity.root.queues": "default,small",
  "yarn.scheduler.capacity.root.default.capacity": 90,
  "yarn.scheduler.capacity.root.default.user-limit-factor": 2,
  "yarn.scheduler.capacity.root.small.capacity": 10,
  "yarn.scheduler.capacity.root.small.user-limit-factor": 10,
  "yarn.scheduler.capacity.maximum-am-resource-percent": 0.5,
};

export function writeSiteFiles(cluster: Cluster, folder: string): void {
  const security = cluster.secure ? securityProperties(cluster) : {};
  const properties = { ...hdfs(cluster), ...yarn(cluster), ...mapReduce(cluster), ...security, ...cluster.properties };
  const files = new Map([["capacity-scheduler.xml", Object.entries<Properties[string]>(CAPACITY_SCHEDULER)]]);
  for (const entry of Object.entries(properties)) {
    const file = fileFor(entry[0]);
    files.set(file, [...(files.get(file) ?? []), entry]);
  }
  mkdirSync(folder, { recursive: true });
  for (const [file, entries] of files) writeFileSync(join(folder, file), toXml(entries));
  writeFileSync(join(folder, "log4j.properties"), LOG4J);
}

function fileFor(name: string): string {
  if (name.startsWith("dfs.")) return "hdfs-site.xml";
  if (name.startsWith("ssl.")) return `ssl-${name.split(".")[1]}.xml`;
  if (name.startsWith("yarn.scheduler.capacity.")) return "capacity-scheduler.xml";
  if (name.startsWith("mapreduce.") || name.startsWith("yarn.app.mapreduce.")) return "mapred-site.xml";
  return name.startsWith("yarn.") ? "yarn-site.xml" : "core-site.xml";
}

function toXml(entries: [string, unknown][]): string {
  const text = (value: unknown): string => String(value).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const lines = entries.map(
    ([name, value]) => `  <property><name>${name}</name><value>${text(value)}</value></property>`,
  );
  return `<?xml version="1.0"?>\n<configuration>\n${lines.join("\n")}\n</configuration>\n`;
}

function hdfs({ home, ha }: Cluster): Properties {
  const common = {
    "hadoop.tmp.dir": `${home}/tmp`,
    "dfs.replication": 1,
    "dfs.heartbeat.interval": 1,
    "dfs.namenode.safemode.extension": 0,
    "dfs.namenode.fs-limits.min-block-size": 512,
    // Closing a file often waits for the DataNode's report, by default for 400 ms.
    "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 10,
    "dfs.client.block.write.locateFollowingBlock.retries": 12,
    // A tenth of the default, so that tests of paged listings are quick.
    "dfs.ls.limit": 100,
    // The data dies with the cluster, so nothing has to reach the disk.
    "dfs.namenode.edits.noeditlogchannelflush": true,
  };
  if (!ha) return { ...common, "fs.defaultFS": `hdfs://localhost:${NAME_NODES[0].rpc}` };
  const addresses = NAME_NODES.flatMap((node) =>
    (["rpc", "http", "https"] as const).map((kind) => [
      `dfs.namenode.${kind}-address.cluster.${node.id}`,
      `localhost:${node[kind]}`,
    ]),
  );
  return {
    ...common,
    ...Object.fromEntries(addresses),
    "fs.defaultFS": "hdfs://cluster",
    "dfs.nameservices": "cluster",
    "dfs.ha.namenodes.cluster": "nn1,nn2",
    "dfs.namenode.shared.edits.dir": `file://${home}/shared-edits`,
    "dfs.client.failover.proxy.provider.cluster":
      "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider",
  };
}

function yarn({ home, ha }: Cluster): Properties {
  const common = {
    "yarn.nodemanager.aux-services": "mapreduce_shuffle",
    "yarn.nodemanager.resource.memory-mb": 4096,
    "yarn.scheduler.maximum-allocation-mb": 4096,
    "yarn.node-attribute.fs-store.root-dir": `file://${home}/node-attributes`,
    "yarn.log-aggregation-enable": true,
    "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
    "yarn.resourcemanager.connect.retry-interval.ms": 300,
    "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 200,
    // Tests that kill a daemon cannot wait the usual ten minutes for it to be missed.
    "yarn.nm.liveness-monitor.expiry-interval-ms": 15_000,
  };
  if (!ha) return { ...common, "yarn.resourcemanager.hostname": "localhost" };
  const addresses = RESOURCE_MANAGERS.flatMap(({ id, firstRpc, http, https }) =>
    Object.entries({
      "scheduler.address": firstRpc,
      "resource-tracker.address": firstRpc + 1,
      address: firstRpc + 2,
      "admin.address": firstRpc + 3,
      "webapp.address": http,
      "webapp.https.address": https,
    }).map(([kind, port]) => [`yarn.resourcemanager.${kind}.${id}`, `localhost:${port}`]),
  );
  return {
    ...common,
    ...Object.fromEntries(addresses),
    "yarn.resourcemanager.ha.enabled": true,
    "yarn.resourcemanager.ha.rm-ids": "rm1,rm2",
    "yarn.resourcemanager.cluster-id": "cluster",
    "yarn.resourcemanager.ha.automatic-failover.enabled": false,
    "yarn.resourcemanager.recovery.enabled": true,
    "yarn.resourcemanager.fs.state-store.uri": `file://${home}/rm-state`,
    "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms": 1000,
  };
}

function mapReduce(cluster: Cluster): Properties {
  const { version, fullJit, jars } = cluster;
  const javaOptions = [
    // Java 17 reserves more address space than the virtual memory check allows a default container.
    "-XX:CompressedClassSpaceSize=64m -XX:ReservedCodeCacheSize=64m",
    fullJit ? "" : "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    // Containers start in half the time from the daemons' class archive, which needs its jars first on the class path.
    fullJit ? "" : `-XX:SharedArchiveFile=${archivePath(cluster)} -Xlog:disable -cp ${jars}/*:$CLASSPATH`,
    // From 3.4 on, Hadoop adds this itself.
    version.startsWith("3.3.") ? "--add-opens=java.base/java.lang=ALL-UNNAMED" : "",
  ].join(" ");
  return {
    "mapreduce.framework.name": "yarn",
    "mapreduce.jobhistory.address": "localhost:10020",
    "mapreduce.jobhistory.webapp.address": `localhost:${HISTORY_SERVER.http}`,
    "mapreduce.jobhistory.webapp.https.address": `localhost:${HISTORY_SERVER.https}`,
    "mapreduce.admin.map.child.java.opts": javaOptions,
    "mapreduce.admin.reduce.child.java.opts": javaOptions,
    "yarn.app.mapreduce.am.admin-command-opts": javaOptions,
    "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 200,
    "mapreduce.client.completion.pollinterval": 200,
  };
}
