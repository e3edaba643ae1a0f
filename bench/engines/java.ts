// Compiles a JVM peer's sources, and starts its JVM.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { mavenJars } from "../../scripts/maven.js";
import { cachedFolder } from "../cache.js";
import { dataFiles } from "../digest.js";
import { benchPath, firstLineOf, PEER_MEMORY_MB } from "../machine.js";

const NATIVE_VERSION = "3.3.5-3";

/** `java` and its options, for the classes of bench/peers/`peer` on top of the folder `jars`. */
export async function javaCommand(peer: string, jars: string, scratch: string): Promise<string[]> {
  const folder = benchPath(`peers/${peer}`);
  const libraries = join(jars, "*");
  const classes = await compilePeer(peer, jars);
  return [
    "java",
    `-Xmx${PEER_MEMORY_MB}m`,
    // Batch work wants throughput, not short pauses.
    "-XX:+UseParallelGC",
    `-Djava.io.tmpdir=${scratch}`,
    `-Djava.library.path=${await nativeLibrary()}`,
    "-cp",
    [folder, classes, libraries].join(delimiter),
  ];
}

export async function javaVersion(): Promise<string> {
  const [name, version] = (await firstLineOf("java", "--version")).split(" ");
  return `${name} ${version}`;
}

/** The folder of the classes of bench/peers/`peer`. */
export function compilePeer(peer: string, jars: string): Promise<string> {
  const libraries = join(jars, "*");
  const sources = dataFiles(benchPath(`peers/${peer}`)).filter((file) => file.endsWith(".java"));
  const hash = createHash("sha256").update(libraries);
  for (const source of sources) hash.update(readFileSync(source));
  return cachedFolder(`classes/${peer}-${hash.digest("hex").slice(0, 8)}`, (classes) =>
    firstLineOf("javac", "-proc:none", "-cp", libraries, "-d", classes, ...sources),
  );
}

/** Without libhadoop.so, both peers start a `chmod` for each file that they make. Only Trino publishes it to Maven. */
function nativeLibrary(): Promise<string> {
  return cachedFolder("libhadoop", async (folder) => {
    const jars = await mavenJars("libhadoop", [`io.trino.hadoop:hadoop-apache:${NATIVE_VERSION}`]);
    const entry = `nativelib/Linux-${process.arch === "arm64" ? "aarch64" : "amd64"}/libhadoop.so`;
    await firstLineOf("unzip", "-j", join(jars, `hadoop-apache-${NATIVE_VERSION}.jar`), entry, "-d", folder);
  });
}
