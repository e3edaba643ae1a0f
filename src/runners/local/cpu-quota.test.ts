import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/files.js";
import { cpuQuota } from "./cpu-quota.js";

const version1 = (quota: number) => ({ "cpu/cpu.cfs_quota_us": `${quota}\n`, "cpu/cpu.cfs_period_us": "100000\n" });

test.each([
  ["no control groups", "", {}, Infinity],
  ["version 2 with no quota", "0::/\n", { "cpu.max": "max 100000\n" }, Infinity],
  ["a fraction of a core", "0::/\n", { "cpu.max": "150000 100000\n" }, 2],
  ["a tighter parent", "0::/a/b\n", { "a/cpu.max": "300000 100000\n", "a/b/cpu.max": "800000 100000\n" }, 3],
  ["version 1 with no quota", "1:cpu:/\n0::/\n", version1(-1), Infinity],
  ["version 1 in a container", "3:cpuset:/x\n2:cpu,cpuacct:/docker/1f\n0::/\n", version1(50_000), 1],
])("%s", (_name, groups, files, cores) => {
  const mounted = Object.entries(files).map(([name, text]) => [`sys/fs/cgroup/${name}`, text]);
  expect(cpuQuota(folderWith({ "proc/self/cgroup": groups, ...Object.fromEntries(mounted) }))).toBe(cores);
});
