// Runs a command beside a real Hadoop cluster that lasts as long as the command does. See docs/contributing.md.
// This half fetches Hadoop and opens the namespaces; inside.ts starts the daemons in them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { program } from "commander";
import { HADOOP_VERSION, hadoopJars } from "../maven.js";
import type { Cluster } from "./cluster.js";

// This shell is process 1 of the new namespace: it reaps orphans, and when it ends the kernel ends all the rest.
const INIT = `ip link set lo up && hostname localhost && setpriv --inh-caps=-all --ambient-caps=-all "$@"; exit $?`;

program
  .name("npm run cluster --")
  .argument("<command...>", "what to run, with HADOOP_CONF_DIR set and `hadoop` and `daemon` on its PATH")
  .option("--secure", "Kerberos, SPNEGO and https", false)
  .option("--ha", "two NameNodes and two ResourceManagers", false)
  .option("--full-jit", "leave Java's optimising compiler on, for measurements", false)
  .option("-D <name=value>", "a property for the site files", (pair, pairs: string[]) => [...pairs, pair], [])
  .passThroughOptions()
  .parse();
if (process.platform !== "linux") program.error("The cluster needs Linux's namespaces. Use a Linux virtual machine.");

const { secure, ha, fullJit, D: pairs } = program.opts();
const cluster: Cluster = {
  version: HADOOP_VERSION,
  jars: await hadoopJars().catch((error) => program.error(error.message)),
  home: mkdtempSync(join(tmpdir(), "howdah-cluster-")),
  secure,
  ha,
  fullJit,
  properties: Object.fromEntries(pairs.map((pair: string) => pair.split(/=(.*)/s, 2))),
};
const removeHome = removeAtExit(cluster.home);
process.exitCode = await runInNamespaces([JSON.stringify(cluster), ...program.args]);
await removeHome();

/** Removes `folder` on request, or else when this process dies, even by SIGKILL: either way the janitor's pipe closes. */
function removeAtExit(folder: string): () => Promise<unknown> {
  // The second try is for a daemon that wrote one last file while it was being killed.
  const script = `cat; remove() { chmod -R u+w "$0"; rm -rf "$0"; }; remove || { sleep 1; remove; }`;
  const janitor = spawn("sh", ["-c", script, folder], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  return () => {
    janitor.stdin.end();
    return once(janitor, "exit");
  };
}

async function runInNamespaces(args: string[]): Promise<number> {
  const asUser = process.getuid?.() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  const unshare = ["unshare", ...asUser, "--net", "--uts", "--pid", "--mount-proc", "--kill-child"];
  const inside = [process.execPath, ...process.execArgv, fileURLToPath(new URL("inside.ts", import.meta.url))];
  const child = spawn("setpriv", ["--pdeathsig=KILL", ...unshare, "bash", "-c", INIT, "init", ...inside, ...args], {
    stdio: "inherit",
    env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` },
  });
  // Ctrl-C reaches the command by itself, and the cluster must outlive the command's cleanup.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => child.kill("SIGKILL"));
  const [status, signal] = await once(child, "exit");
  return status ?? 128 + constants.signals[signal as NodeJS.Signals];
}
