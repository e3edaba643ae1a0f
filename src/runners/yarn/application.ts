// The request that makes the ResourceManager start Hadoop's stock MRAppMaster for a staged job.
import { randomBytes } from "node:crypto";
import type { Configuration } from "../../conf/configuration.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import type { DelegationToken } from "../../fs/http/tokens.js";
import { contains } from "../../fs/path.js";
import type { JobPlan } from "../plan.js";
import { leanJavaOptions } from "./containers.js";
import { isSmallJob } from "./job-xml.js";
import { CONTAINER } from "./layout.js";
import { applicationIdOf } from "./resource-manager.js";
import type { Resource } from "./resources.js";

const MASTER = "yarn.app.mapreduce.am";

/** How Hadoop's REST API writes a map. */
function entries(pairs: Iterable<readonly [string, unknown]>): object {
  return { entry: [...pairs].map(([key, value]) => ({ key, value })) };
}

export function applicationRequest(
  plan: JobPlan,
  resources: readonly Resource[],
  tokens: readonly DelegationToken[],
): object {
  const { conf } = plan;
  return {
    "application-id": applicationIdOf(plan.jobId),
    "application-name": plan.name,
    "application-type": "MAPREDUCE",
    "application-tags": { tag: conf.read(yarnProperties.tags) },
    queue: conf.read(yarnProperties.queue),
    priority: conf.read(yarnProperties.priority),
    "app-node-label-expression": conf.read(yarnProperties.nodeLabels),
    "am-container-node-label-expression": conf.get("mapreduce.job.am.node-label-expression"),
    "max-app-attempts": conf.read(yarnProperties.masterAttempts),
    "unmanaged-AM": false,
    "cancel-tokens-when-complete": true,
    "keep-containers-across-application-attempts": false,
    resource: { memory: conf.read(yarnProperties.masterMegabytes), vCores: conf.read(yarnProperties.masterCores) },
    "am-container-spec": {
      "local-resources": entries(resources.map((resource) => [resource.link, localResource(resource, plan)])),
      environment: entries(environment(conf)),
      commands: { command: command(plan) },
      credentials: {
        tokens: entries(tokens.map(({ service, urlString }) => [service, urlString])),
        secrets: entries([["MapReduceShuffleToken", randomBytes(8).toString("base64url")]]),
      },
      "application-acls": entries([
        ["VIEW_APP", conf.read(yarnProperties.viewers)],
        ["MODIFY_APP", conf.read(yarnProperties.modifiers)],
      ]),
    },
  };
}

function localResource({ uri, path, kind, size, timestamp }: Resource, { stagingFolder }: JobPlan): object {
  // A node drops the first kind when the job ends, and keeps the second for the user's next job.
  const visibility = contains(stagingFolder, path) ? "APPLICATION" : "PRIVATE";
  return { resource: uri, type: kind.toUpperCase(), visibility, size, timestamp };
}

/** Node is tried first: YARN reports what a master that failed has printed, but not what a task has. */
function command(plan: JobPlan): string {
  const { conf } = plan;
  const options = `${conf.get(`${MASTER}.admin-command-opts`, "")} ${conf.read(yarnProperties.masterOptions)}`;
  return [
    `/bin/bash ${CONTAINER.launcher} check 2><LOG_DIR>/stderr &&`,
    "exec {{JAVA_HOME}}/bin/java -Djava.io.tmpdir={{PWD}}/tmp",
    "-Dlog4j.configuration=container-log4j.properties -Dyarn.app.container.log.dir=<LOG_DIR>",
    `-Dyarn.app.container.log.filesize=0 -Dhadoop.root.logger=${conf.get(`${MASTER}.log.level`, "INFO")},CLA`,
    "-Dhadoop.root.logfile=syslog",
    // Java 17 needs the second option, and the first makes Java 8 pass over it.
    "-XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.lang=ALL-UNNAMED",
    isSmallJob(plan) ? leanJavaOptions(options) : "",
    options,
    "org.apache.hadoop.mapreduce.v2.app.MRAppMaster 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr",
  ].join(" ");
}

function environment(conf: Configuration): Map<string, string> {
  const classPath = [
    "{{PWD}}",
    ...(conf.read(yarnProperties.framework) ? [] : conf.read(yarnProperties.yarnClassPath)),
    ...conf.read(yarnProperties.mapReduceClassPath),
  ];
  const variables = new Map([
    ["SHELL", "/bin/bash"],
    ["CLASSPATH", classPath.join(":")],
    ["LD_LIBRARY_PATH", "{{PWD}}:{{HADOOP_COMMON_HOME}}/lib/native"],
  ]);
  for (const [name, value] of [`${MASTER}.admin.user.env`, `${MASTER}.env`].flatMap((it) => variablesIn(it, conf))) {
    variables.set(name, /PATH$/.test(name) && variables.has(name) ? `${variables.get(name)}:${value}` : value);
  }
  return variables;
}

/** Hadoop takes both `property=A=1,B=2` and `property.A=1`. */
function variablesIn(property: string, conf: Configuration): [string, string][] {
  const listed = [...conf.get(property, "").matchAll(/(?:^|,)\s*([A-Za-z_]\w*)\s*=([^,]*)/g)];
  const single = [...conf.settings().keys()].filter((name) => name.startsWith(`${property}.`));
  return [
    ...listed.map(([, name, value]): [string, string] => [name!, value!.trim()]),
    ...single.map((name): [string, string] => [name.slice(property.length + 1), conf.get(name)!]),
  ];
}
