// Turns what YARN says about a failure, which is mostly Java stacks, into one cause and its cure.
import { yarnProperties } from "../../conf/properties/yarn.js";
import type { Failure } from "../../task/failure.js";
import { NODE_DOES_NOT_START } from "./launcher.js";

const { queue, nodeBuild, installedNode, masterMegabytes, mapMegabytes, reduceMegabytes } = yarnProperties;
const MAX_LINES = 6;

/** The master does not take these limits from a job. */
export const COUNTERS_CURE =
  "Count per key with context.write instead, or have mapreduce.job.counters.max and .groups.max raised in the cluster's mapred-site.xml.";

/** A code, the words that show it, and the message for the part of them that the pattern captures. */
const CAUSES: readonly (readonly [string, RegExp, (said: string, jobId: string, attemptId?: string) => string])[] = [
  [
    "NODE_DOES_NOT_START",
    new RegExp(`${NODE_DOES_NOT_START} (.*)`),
    (said) =>
      `Node does not start on the cluster's machines: ${said}\nSet ${nodeBuild.name} to a build of Node 20.19 or ` +
      `later for their system and processor, or ${installedNode.name} to one that they have.`,
  ],
  [
    "UNKNOWN_QUEUE",
    /(?:unknown|non-leaf) queue:? *(\S*)|(?:Failed to place application|not a leaf queue)/i,
    (said) =>
      `The cluster has no queue ${said ? `${said} ` : ""}for the job. Set ${queue.name} to one on the ResourceManager's Scheduler page.`,
  ],
  [
    "EACCES",
    /(User \S+ (?:does not have permission to submit|cannot submit applications) .*)/,
    (said) => `${said}. Choose another ${queue.name}, or ask the administrator for access.`,
  ],
  [
    "OVER_MEMORY",
    /beyond (?:the )?'?(\w+)'? memory limit/i,
    (said, _jobId, attemptId) => {
      const property = !attemptId ? masterMegabytes : attemptId.includes("_m_") ? mapMegabytes : reduceMegabytes;
      return `YARN killed a container that went over its ${said.toLowerCase()} memory. Raise ${property.name}.`;
    },
  ],
  [
    "NO_MAPREDUCE",
    /Could not find or load main class (\S+)/,
    (said) =>
      `The cluster's machines did not find ${said}. Check that HADOOP_CONF_DIR holds the cluster's own ` +
      `mapred-site.xml, or set ${yarnProperties.mapReduceClassPath.name} to where they keep MapReduce's jars.`,
  ],
  ["TOO_MANY_COUNTERS", /(Too many counter.*)/, (said) => `${said}. ${COUNTERS_CURE}`],
  [
    "TASK_LOST",
    /pipe child exception.*(?:EOFException|Connection reset)|Broken pipe/s,
    (_said, jobId) => `The task's Node process ended, and left no report. \`howdah job logs ${jobId}\` may say why.`,
  ],
];

/** Undefined if the words are none that howdah knows. */
export function knownCause(diagnostics: string, jobId: string, attemptId?: string): Failure | undefined {
  for (const [code, pattern, message] of CAUSES) {
    const match = pattern.exec(diagnostics);
    if (match) return { code, message: message(match[1] ?? "", jobId, attemptId), frames: [], attemptId };
  }
  return undefined;
}

export function explainDiagnostics(diagnostics: string, jobId: string, attemptId?: string): Failure {
  const [, printed] = /bytes of stderr :\n(.*?)\n\n/s.exec(diagnostics) ?? [];
  const said = printed ? `A container failed, and printed:\n${printed}` : diagnostics;
  const lines = said.split("\n").filter((line) => line.trim() && !/^(\s+at |\s+\.\.\. \d+ more|log4j:)/.test(line));
  const message = lines.slice(0, MAX_LINES).join("\n") || "The job failed, and YARN gave no reason.";
  return knownCause(diagnostics, jobId, attemptId) ?? { code: "REPORTED", message, frames: [], attemptId };
}

/** Why an application that has been accepted has not started. */
export function reasonForWaiting(diagnostics = ""): string {
  if (/AM resource limit exceeded/i.test(diagnostics)) {
    return `waiting: the queue runs as many jobs as it may. Wait, or choose another ${queue.name}`;
  }
  if (/cluster resource is empty/i.test(diagnostics)) return "waiting: the cluster has no healthy NodeManager";
  if (diagnostics === "" || /launch/i.test(diagnostics)) return "starting the application master";
  if (/waiting for resources/i.test(diagnostics)) return "waiting for a node with room for the application master";
  const said = diagnostics.replace(/^\[[^\]]*\]\s*/, "").split(/\s*Details|\n/)[0];
  return `waiting: ${said}`;
}
