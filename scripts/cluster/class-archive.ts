// Class-data sharing: the first cluster on a machine lists the classes that its daemons load and archives them.
// Later JVMs map that archive instead of unpacking and verifying each class, which halves their start-up.

import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cluster } from "./cluster.js";
import { run } from "./processes.js";

export function archivePath(cluster: Cluster): string {
  return `${cluster.jars}.jsa`;
}

/** The options that make a daemon list its classes, if there is no archive yet. */
export function recordingOptions(cluster: Cluster, daemon: string): string[] {
  return existsSync(archivePath(cluster)) ? [] : [`-XX:DumpLoadedClassList=${join(cluster.home, `${daemon}.classes`)}`];
}

export async function archiveRecordedClasses(cluster: Cluster): Promise<void> {
  const lists = readdirSync(cluster.home).filter((name) => name.endsWith(".classes"));
  if (lists.length === 0) return;
  // A list's last line may be half written, and the ids that newer JVMs add clash between lists.
  const lines = lists.flatMap((name) => readFileSync(join(cluster.home, name), "utf8").split("\n").slice(0, -1));
  const classes = new Set(
    lines.filter((line) => !line.includes(" source: ")).map((line) => line.replace(/ id: \d+/, "")),
  );
  const list = join(cluster.home, "classes.txt");
  writeFileSync(list, `${[...classes].join("\n")}\n`);

  const partial = `${archivePath(cluster)}.${cluster.home.slice(-6)}`;
  const options = [`-XX:SharedClassListFile=${list}`, `-XX:SharedArchiveFile=${partial}`, "-Xlog:disable"];
  await run("java", ["-Xshare:dump", ...options, "-cp", `${cluster.jars}/*`]);
  renameSync(partial, archivePath(cluster));
}
