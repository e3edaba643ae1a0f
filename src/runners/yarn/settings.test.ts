// How properties become addresses, container sizes, job.xml and the request to the ResourceManager.
import { expect, test, vi } from "vitest";
import { folderWith } from "../../../test/support/files.js";
import { Configuration } from "../../conf/configuration.js";
import { configurationXml } from "../../conf/xml-writer.js";
import { managerOrigins, stagingRootOf } from "./addresses.js";
import { applicationRequest } from "./application.js";
import { containerShares } from "./containers.js";
import { jobXmlProperties } from "./job-xml.js";

function confWith(properties: Record<string, string>) {
  const conf = new Configuration();
  for (const [name, value] of Object.entries(properties)) conf.set(name, value);
  return conf;
}

const planWith = (properties = {}): any => ({
  jobId: "job_1_0001",
  name: "a job",
  conf: confWith(properties),
  maps: [],
  reduces: 1,
});
const RM = "yarn.resourcemanager";

test.each([
  [{ [`${RM}.hostname`]: "rm" }, ["http://rm:8088"]],
  [{ [`${RM}.address`]: "rm:8032", [`${RM}.webapp.address`]: "0.0.0.0:80" }, ["http://rm:80"]],
  [
    {
      [`${RM}.ha.enabled`]: "true",
      [`${RM}.ha.rm-ids`]: "a, b",
      [`${RM}.hostname.a`]: "one",
      [`${RM}.webapp.https.address.b`]: "two:1",
      "yarn.http.policy": "HTTPS_ONLY",
    },
    ["https://one:8090", "https://two:1"],
  ],
])("finds the ResourceManagers (%#)", (properties, origins) => {
  expect(managerOrigins(confWith(properties))).toEqual(origins);
});

test("refuses an address that is not one, and a cluster without HDFS", () => {
  expect(() => managerOrigins(confWith({ [`${RM}.webapp.address`]: "http://rm" }))).toThrow(/to host:port/);
  expect(() => stagingRootOf(confWith({}))).toThrow(/HADOOP_CONF_DIR/);
});

test("a site file can only raise a container's size, and a job can choose it", () => {
  const site = configurationXml({ "mapreduce.map.memory.mb": "1024", "mapreduce.reduce.memory.mb": "8192" });
  vi.stubEnv("HADOOP_CONF_DIR", folderWith({ "mapred-site.xml": site }));
  expect(containerShares("map", confWith({})).total).toBe(2048);
  expect(containerShares("reduce", confWith({}))).toMatchObject({ total: 8192, javaHeap: 1024 });
  expect(containerShares("map", confWith({ "mapreduce.map.memory.mb": "1500" })).total).toBe(1500);
  expect(containerShares("map", confWith({ "mapreduce.task.io.sort.mb": "1536" })).nodeHeap).toBeGreaterThan(300);
  vi.unstubAllEnvs();
});

test("job.xml keeps the JVM away from the records, and keeps the site's Java options but not their heap", () => {
  const plan = planWith({
    "mapreduce.job.output.key.comparator.class": "KeyFieldBasedComparator",
    "mapreduce.map.output.compress": "true",
    "mapreduce.map.java.opts": "-Xmx1639m -XX:+UseG1GC",
    "mapreduce.task.timeout": "1m",
    "my.own": "kept",
  });
  const properties = jobXmlProperties(plan, "hdfs://c/out", []);
  expect(properties).not.toHaveProperty(["mapreduce.job.output.key.comparator.class"]);
  expect(properties).toMatchObject({
    "mapreduce.map.output.compress": "false",
    "mapreduce.task.timeout": "150000",
    "my.own": "kept",
  });
  expect(properties["mapreduce.map.java.opts"].match(/-Xmx\w+|Use\w+GC/g)).toEqual(["UseG1GC", "-Xmx512m"]);
});

test("the master gets its priority and both forms of environment, and no user's text in its command", () => {
  const plan = planWith({
    "mapreduce.job.priority": "high",
    "yarn.app.mapreduce.am.env": "A=1, LD_LIBRARY_PATH=/lib",
    "yarn.app.mapreduce.am.env.B": "x,y",
  });
  const request: any = applicationRequest(plan, [], []);
  const { environment, commands } = request["am-container-spec"];
  const variables = Object.fromEntries(environment.entry.map(({ key, value }) => [key, value]));
  expect(variables).toMatchObject({ A: "1", B: "x,y", LD_LIBRARY_PATH: expect.stringMatching(/native:\/lib$/) });
  expect(request.priority).toBe(4);
  expect(commands.command).not.toContain(plan.name);
});
