import { afterEach, expect, test, vi } from "vitest";
import { siteXml } from "../../test/support/configuration.js";
import { folderWith } from "../../test/support/files.js";
import { vectors } from "../../test/support/vectors.js";
import { warn } from "../base/log.js";
import { cacheEntries, fileUri } from "./cache-uris.js";
import { checkProperties } from "./check.js";
import { Configuration } from "./configuration.js";
import { declaredProperties } from "./properties/index.js";

vi.mock("../base/log.js");
afterEach(() => {
  vi.unstubAllEnvs();
  vi.clearAllMocks();
});

async function warningsFor(properties) {
  const conf = new Configuration();
  for (const [name, value] of Object.entries(properties)) conf.set(name, value, "-D");
  await checkProperties(conf);
  return vi.mocked(warn).mock.calls.flat();
}

test("a bad value of a declared property is an error", async () => {
  await expect(warningsFor({ "mapreduce.framework.name": "yran" })).rejects.toThrow(/'yran' \(from -D\)/);
});

test.each([
  ["mapreduce.job.reducs", "mapreduce.job.reduces"],
  ["mapreduce.job.redcues", "mapreduce.job.reduces"],
  ["mapred.reduce.task", "mapreduce.job.reduces"],
  ["fs.defaultfs", "fs.defaultFS"],
  ["howdah.cache.archive.max.bytes", "howdah.cache.archive.max-bytes"],
])("%s is a near miss of %s", async (name, meant) => {
  expect(await warningsFor({ [name]: "1" })).toEqual([expect.stringContaining(`Did you mean ${meant}?`)]);
});

test("an unknown name under howdah's prefix is pointed out", async () => {
  expect(await warningsFor({ "howdah.go.faster": "1" })).toEqual([expect.stringContaining("not one of howdah's")]);
});

test.each([
  ["yarn.nodemanager.resource.memory-mb", "yarn-site.xml"],
  ["yarn.scheduler.minimum-allocation-mb", "yarn-site.xml"],
  ["dfs.namenode.name.dir", "hdfs-site.xml"],
  ["mapreduce.shuffle.port", "mapred-site.xml"],
])("%s belongs in %s", async (name, file) => {
  expect(await warningsFor({ [name]: "1" })).toEqual([expect.stringContaining(`belongs in ${file}`)]);
});

test("daemons' names pass quietly in site files", async () => {
  const xml = siteXml({ "yarn.nodemanager.resource.memory-mb": "8192", "yarn.resourcemanager.hostname.a": "h0" });
  vi.stubEnv("HADOOP_CONF_DIR", folderWith({ "yarn-site.xml": xml }));
  expect(await warningsFor({})).toEqual([]);
});

test("users' own names and Hadoop's genuine ones pass quietly", async () => {
  const hadoop = vectors("defaults.json").map(({ inputs }) => inputs.key);
  const names = [
    ...hadoop,
    "color",
    "wordcount.case.sensitive",
    "mapreduce.map.java.opts",
    "mapreduce.job.mine",
  ].filter((name) => !declaredProperties().has(name) && !/^mapreduce\.(jobhistory|shuffle)\.|^io\.bytes/.test(name));
  expect(await warningsFor(Object.fromEntries(names.map((name) => [name, "1"])))).toEqual([]);
});

test("two cache files with one name are an error, and so is a link into a folder", async () => {
  await expect(warningsFor({ tmpfiles: "file:/a/x,file:/b/x" })).rejects.toThrow(/\/a\/x and \/b\/x would both/);
  await expect(warningsFor({ tmpfiles: "file:/x", tmparchives: "file:/a.zip#x" })).rejects.toThrow(/would both/);
  await expect(warningsFor({ tmpfiles: "file:/x#../y" })).rejects.toThrow(/plain file name/);
});

test("cache URIs give back their paths and names, each once", () => {
  const path = "/C#, 100%25/词 典.txt";
  const conf = Configuration.fromSnapshot({
    tmpfiles: `${fileUri(path)},${fileUri(path)}`,
    tmparchives: "hdfs://h0/a.zip#z",
  });
  expect(cacheEntries(conf)).toEqual([
    { kind: "files", path, name: "词 典.txt" },
    { kind: "archives", path: "hdfs://h0/a.zip", name: "z" },
  ]);
});
