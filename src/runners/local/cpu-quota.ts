// The CPU time that Linux's control groups allow this process, as `docker --cpus` or Kubernetes set it.
// Node 20's `availableParallelism` knows only which cores the process may run on.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** In cores, rounded up; Infinity if there is no quota. `root` is the root of the file system. */
export function cpuQuota(root = "/"): number {
  const groups = textOf(join(root, "proc/self/cgroup"));
  const version1 = /^\d+:(?:\w+,)*cpu(?:,\w+)*:(\/.*)$/m.exec(groups)?.[1];
  const mount = join(root, "sys/fs/cgroup", version1 ? "cpu" : "");
  const files = version1 ? ["cpu.cfs_quota_us", "cpu.cfs_period_us"] : ["cpu.max"];
  let cores = Infinity;
  // A quota holds for the groups below it too. In a container, the process's own group may be mounted as the top one.
  for (let group = version1 ?? /^0::(\/.*)$/m.exec(groups)?.[1] ?? "/"; ; group = dirname(group)) {
    const [quota = 0, period = 0] = files.flatMap((file) => textOf(join(mount, group, file)).split(" ")).map(Number);
    if (quota > 0) cores = Math.min(cores, Math.ceil(quota / period));
    if (group === "/") return cores;
  }
}

function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
