// What tests use inside `npm run cluster`: Hadoop's own tools, control of the daemons, and folders on HDFS.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { Configuration } from "../../src/conf/configuration.js";
import { fileSystemFor } from "../../src/fs/index.js";
import { qualify } from "../../src/fs/path.js";

async function run(program: string, args: string[], env = {}) {
  return (await promisify(execFile)(program, args, { env: { ...process.env, ...env } })).stdout;
}

/** Runs Hadoop's Java client, as scripts/cluster/bin/hadoop describes, and gives its stdout. */
export function hadoop(...args: string[]) {
  return run("hadoop", args);
}

export function hadoopWith(env: Record<string, string>, ...args: string[]) {
  return run("hadoop", args, env);
}

export function hadoopAsSuperuser(...args: string[]) {
  const tickets = `FILE:${process.env.HADOOP_HOME}/security/superuser.tickets`;
  return hadoopWith({ HADOOP_USER_NAME: "hadoop", KRB5CCNAME: tickets }, ...args);
}

/** See scripts/cluster/bin/daemon. A test that kills a daemon starts it again before it ends. */
export function daemon(action: "start" | "kill", name: string, ...args: string[]) {
  return run("daemon", [action, name, ...args]);
}

/** The cluster's configuration with `properties` over it, and a new empty folder on its HDFS. */
export async function hdfsFolder(properties: Record<string, string> = {}) {
  const conf = new Configuration();
  for (const [name, value] of Object.entries(properties)) conf.set(name, value);
  const folder = qualify(`/tmp/test-${randomUUID()}`, conf);
  const fs = await fileSystemFor(folder, conf);
  await fs.mkdirs(folder);
  return { conf, fs, folder };
}
