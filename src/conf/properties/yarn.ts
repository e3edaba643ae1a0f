// The properties of the YARN runner. A job passes Hadoop's other properties on to the application master as they are.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Configuration expands these variables
import {
  booleanProperty,
  customProperty,
  durationProperty,
  enumProperty,
  intProperty,
  listProperty,
  optionalStringProperty,
  stringProperty,
} from "../property.js";
import { exactly, parseInteger, trim } from "../values.js";

const PRIORITIES = ["DEFAULT", "VERY_LOW", "LOW", "NORMAL", "HIGH", "VERY_HIGH"];

function parsePriority(text: string): number {
  const rank = PRIORITIES.indexOf(trim(text).toUpperCase());
  return rank >= 0 ? rank : exactly(parseInteger(text), 0);
}

const jarsOf = (home: string, part: string): string[] =>
  ["*", "lib/*"].map((jars) => `$HADOOP_${home}_HOME/share/hadoop/${part}/${jars}`);

const CONTAINER = "in MB. By default 2048, or more for a large sort buffer. A site file can only raise it.";

export const yarnProperties = {
  queue: stringProperty("mapreduce.job.queuename", "default", "The scheduler's queue for the job."),
  tags: listProperty("mapreduce.job.tags", [], "Tags by which the ResourceManager can list the job."),
  priority: customProperty("mapreduce.job.priority", "DEFAULT", "A number, or a name from VERY_LOW to VERY_HIGH.", {
    type: "priority",
    parse: parsePriority,
  }),
  nodeLabels: optionalStringProperty("mapreduce.job.node-label-expression", "The nodes that the job may use."),
  viewers: stringProperty("mapreduce.job.acl-view-job", " ", "Who else may see the job: users, a space, groups.", {
    verbatim: true,
  }),
  modifiers: stringProperty("mapreduce.job.acl-modify-job", " ", "Who else may kill the job.", { verbatim: true }),
  detached: booleanProperty("howdah.yarn.detached", false, "Whether nobody waits for the job. `--detach` sets it."),

  mapMegabytes: intProperty("mapreduce.map.memory.mb", -1, `A map's container, ${CONTAINER}`),
  reduceMegabytes: intProperty("mapreduce.reduce.memory.mb", -1, `A reduce's container, ${CONTAINER}`),
  masterMegabytes: intProperty("yarn.app.mapreduce.am.resource.mb", 1536, "The application master's container.", {
    min: 1,
  }),
  masterCores: intProperty("yarn.app.mapreduce.am.resource.cpu-vcores", 1, "Its virtual cores.", { min: 1 }),
  masterAttempts: intProperty("mapreduce.am.max-attempts", 2, "How often it is started.", { min: 1 }),
  masterOptions: stringProperty("yarn.app.mapreduce.am.command-opts", "-Xmx1024m", "Options for its JVM."),
  maxCounterGroups: intProperty("mapreduce.job.counters.groups.max", 50, "The most groups of counters it keeps."),
  checksVirtualMemory: booleanProperty(
    "yarn.nodemanager.vmem-check-enabled",
    true,
    "Whether the nodes limit a container's address space. If so, tasks limit each WebAssembly memory.",
  ),

  nodeBuild: optionalStringProperty(
    "howdah.yarn.node.binary",
    "The `node` program to send to the cluster, as a local path or an HDFS URI. By default, the one that runs howdah.",
  ),
  installedNode: optionalStringProperty(
    "howdah.yarn.node.installed",
    "The path of a `node` that every machine of the cluster has. Then none is sent.",
  ),
  framework: optionalStringProperty(
    "mapreduce.application.framework.path",
    "An archive of MapReduce's jars on HDFS, as URI#name, for clusters whose nodes do not have them.",
  ),
  yarnClassPath: listProperty(
    "yarn.application.classpath",
    ["$HADOOP_CONF_DIR", ...jarsOf("COMMON", "common"), ...jarsOf("HDFS", "hdfs"), ...jarsOf("YARN", "yarn")],
    "Where the nodes keep Hadoop's jars.",
  ),
  mapReduceClassPath: listProperty(
    "mapreduce.application.classpath",
    jarsOf("MAPRED", "mapreduce"),
    "Where the nodes keep MapReduce's jars.",
    { differs: "Hadoop's files leave it empty, and its client falls back on these folders." },
  ),
  stagingRoot: stringProperty(
    "yarn.app.mapreduce.am.staging-dir",
    "/tmp/hadoop-yarn/staging",
    "Where cluster jobs are staged, on the default file system.",
  ),
  finishedHistory: stringProperty(
    "mapreduce.jobhistory.intermediate-done-dir",
    "${yarn.app.mapreduce.am.staging-dir}/history/done_intermediate",
    "Where the application master leaves a job's history.",
  ),

  httpPolicy: enumProperty("yarn.http.policy", "HTTP_ONLY", "Whether the ResourceManager speaks https.", {
    choices: ["HTTP_ONLY", "HTTPS_ONLY"],
  }),
  managerHost: stringProperty(
    "yarn.resourcemanager.hostname",
    "0.0.0.0",
    "The ResourceManager's host. With failover, add `.ID` to this name or the next two.",
  ),
  managerHttp: optionalStringProperty("yarn.resourcemanager.webapp.address", "Its web address, if not on port 8088."),
  managerHttps: optionalStringProperty("yarn.resourcemanager.webapp.https.address", "The same for https and 8090."),
  hasFailover: booleanProperty("yarn.resourcemanager.ha.enabled", false, "Whether there are several of them."),
  managerIds: listProperty("yarn.resourcemanager.ha.rm-ids", [], "Their IDs."),
  managerPrincipal: optionalStringProperty("yarn.resourcemanager.principal", "Who renews a job's delegation tokens."),
  pollInterval: durationProperty(
    "mapreduce.client.completion.pollinterval",
    5000,
    "The longest wait between two questions about a running job. A young job is asked about more often.",
  ),
  managerPatience: durationProperty(
    "yarn.resourcemanager.connect.max-wait.ms",
    900_000,
    "How long a client that follows a job waits for a ResourceManager that has gone away. -1 means for ever.",
    { min: -1 },
  ),
  webProxy: optionalStringProperty("yarn.web-proxy.address", "The web proxy, if it is not in the ResourceManager."),
  historyHttpPolicy: enumProperty("mapreduce.jobhistory.http.policy", "HTTP_ONLY", "The history server's protocol.", {
    choices: ["HTTP_ONLY", "HTTPS_ONLY"],
  }),
  historyHttp: stringProperty("mapreduce.jobhistory.webapp.address", "0.0.0.0:19888", "Its web address."),
  historyHttps: stringProperty("mapreduce.jobhistory.webapp.https.address", "0.0.0.0:19890", "The same for https."),
};
