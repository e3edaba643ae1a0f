// How a task's container is shared between Node and the JVM that shuffles for it.
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { jobProperties } from "../../conf/properties/job.js";
import { yarnProperties } from "../../conf/properties/yarn.js";

export type TaskKind = "map" | "reduce";

const DEFAULT_MB = 2048;
/** What the JVM and Node take beside their heaps and the sort buffer. */
const OVERHEAD_MB = 400;
const MIN_NODE_HEAP_MB = 128;
const MAX_JAVA_HEAP_MB = 1024;

/** In MB. */
export interface ContainerShares {
  /** The name of the property that sets the total. */
  readonly property: string;
  readonly total: number;
  readonly javaHeap: number;
  readonly nodeHeap: number;
}

export function containerShares(kind: TaskKind, conf: Configuration): ContainerShares {
  const property = kind === "map" ? yarnProperties.mapMegabytes : yarnProperties.reduceMegabytes;
  const sortBuffer = conf.read(jobProperties.sortMegabytes);
  const given = conf.read(property);
  // A site file's size was chosen for tasks that are a JVM and nothing else.
  const isChosen = given > 0 && conf.settings().get(property.name)?.layer !== "site";
  const total = isChosen ? given : Math.max(given, DEFAULT_MB, 1536 + sortBuffer);
  const javaHeap = Math.min(Math.floor(total / 4), MAX_JAVA_HEAP_MB);
  const nodeHeap = total - javaHeap - sortBuffer - OVERHEAD_MB;
  if (nodeHeap >= MIN_NODE_HEAP_MB) return { property: property.name, total, javaHeap, nodeHeap };
  throw new HowdahError(
    "CONTAINER_TOO_SMALL",
    `A container of ${total} MB cannot hold Hadoop's JVM, Node and a sort buffer of ${sortBuffer} MB. ` +
      `Raise ${property.name}, or lower ${jobProperties.sortMegabytes.name}.`,
  );
}

/** The JVM only copies blocks, so it is set up to start quickly and to reserve little address space. */
export function leanJavaOptions(otherOptions: string): string {
  const collector = /-XX:\+Use\w+GC\b/.test(otherOptions) ? "" : " -XX:+UseSerialGC";
  return [
    "-XX:+IgnoreUnrecognizedVMOptions -XX:CompressedClassSpaceSize=64m -XX:ReservedCodeCacheSize=64m",
    // It loads only the cluster's own jars.
    `-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:TieredStopAtLevel=1${collector}`,
  ].join(" ");
}
