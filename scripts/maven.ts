// Fetches jars from Maven Central into the user's cache, for the test cluster and the benchmark.
// Needs `mvn` and Java 17 on the PATH, and the network only the first time.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export const HADOOP_VERSION = process.env.HADOOP_VERSION || "3.5.0";

export const USER_CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "howdah");

const CACHE = join(USER_CACHE, "maven");

const HADOOP_ARTIFACTS = [
  "hadoop-common",
  "hadoop-hdfs",
  "hadoop-hdfs-client",
  "hadoop-yarn-server-resourcemanager",
  "hadoop-yarn-server-nodemanager",
  "hadoop-yarn-server-timelineservice",
  "hadoop-yarn-client",
  "hadoop-mapreduce-client-core",
  "hadoop-mapreduce-client-app",
  "hadoop-mapreduce-client-jobclient",
  "hadoop-mapreduce-client-hs",
];

// These use only MapReduce's stable API, and not every Maven mirror has them in every version.
const HADOOP_TOOLS = ["org.apache.hadoop:hadoop-mapreduce-examples:3.4.2", "org.apache.hadoop:hadoop-streaming:3.4.2"];

// Lz4Codec needs it, and Hadoop leaves it to be provided.
const LZ4 = "org.lz4:lz4-java:1.8.0";

/** The folder of jars for Hadoop's daemons, its local job runner, its examples and Streaming. */
export function hadoopJars(version = HADOOP_VERSION): Promise<string> {
  const coordinates = HADOOP_ARTIFACTS.map((artifact) => `org.apache.hadoop:${artifact}:${version}`);
  return mavenJars(`hadoop-${version}`, [...coordinates, ...HADOOP_TOOLS, LZ4]);
}

/** The folder that holds each `group:artifact:version` and all that it needs at run time, as `artifact-version.jar`. */
export async function mavenJars(name: string, coordinates: string[]): Promise<string> {
  const pom = pomFor(coordinates);
  const folder = join(CACHE, `${name}-${createHash("sha256").update(pom).digest("hex").slice(0, 8)}`);
  if (existsSync(folder)) return folder;

  console.error(`Fetching ${name} from Maven Central into ${folder}`);
  await mkdir(CACHE, { recursive: true });
  // The folder appears by one rename, so it is complete whatever happens to this run or runs beside it.
  const scratch = await mkdtemp(`${folder}.partial-`);
  try {
    await writeFile(join(scratch, "pom.xml"), pom);
    await copyDependencies(scratch);
    await rename(join(scratch, "jars"), folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return folder;
}

async function copyDependencies(project: string): Promise<void> {
  const goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
  const args = ["--batch-mode", "--quiet", goal, "-DincludeScope=runtime", "-DoutputDirectory=jars"];
  try {
    await promisify(execFile)("mvn", args, { cwd: project });
  } catch (cause) {
    const { code, stdout } = cause as { code: unknown; stdout: string };
    throw new Error(
      code === "ENOENT" ? "mvn is not on the PATH. Install Maven and Java 17." : `mvn failed:\n${stdout}`,
    );
  }
}

function pomFor(coordinates: string[]): string {
  const dependencies = coordinates.map((coordinate) => {
    const [group, artifact, version] = coordinate.split(":");
    return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;
  });
  return `<project>
<modelVersion>4.0.0</modelVersion><groupId>howdah</groupId><artifactId>jars</artifactId><version>0</version>
<dependencies>${dependencies.join("\n")}</dependencies>
</project>`;
}
