import { expect, test } from "vitest";
import { Configuration } from "../../conf/configuration.js";
import { nameNodesOf, tokenServiceOf } from "./addresses.js";

const confWith = (properties: Record<string, string>) => Configuration.fromSnapshot(properties);

const FEDERATION = {
  "dfs.nameservices": "pair, single",
  "dfs.ha.namenodes.pair": "one, two",
  "dfs.namenode.rpc-address.pair.one": "a:8020",
  "dfs.namenode.rpc-address.pair.two": "b:8020",
  "dfs.namenode.http-address.pair.one": "web-a:1",
  "dfs.namenode.http-address.pair.two": "0.0.0.0:2",
  "dfs.namenode.rpc-address.single": "c:8020",
  "dfs.namenode.http-address.single": "c:3",
};
const SINGLE = { "fs.defaultFS": "hdfs://main:8020", "dfs.namenode.http-address": "web:50070" };

test.each([
  ["hdfs://host:8020/", {}, ["http://host:9870"]],
  ["hdfs://host/", { "dfs.http.policy": "HTTPS_ONLY" }, ["https://host:9871"]],
  ["hdfs://main:8020/", SINGLE, ["http://web:50070"]],
  ["hdfs://other:8020/", SINGLE, ["http://other:50070"]],
  ["hdfs://pair/", FEDERATION, ["http://web-a:1", "http://b:2"]],
  ["hdfs://single/", FEDERATION, ["http://c:3"]],
  ["hdfs://c:8020/", FEDERATION, ["http://c:3"]],
  ["swebhdfs://pair/", FEDERATION, ["https://a:9871", "https://b:9871"]],
  ["webhdfs://host:14000/", SINGLE, ["http://host:14000"]],
  ["swebhdfs://[::1]/", {}, ["https://[::1]:9871"]],
])("finds the NameNodes of %s", (root, properties, origins) => {
  expect(nameNodesOf(root, confWith(properties)).origins).toEqual(origins);
});

test.each(["hdfs:///", "hdfs://a b/", "hdfs://host:99999/", "hdfs://user@host/"])("refuses %s", (root) => {
  expect(() => nameNodesOf(root, confWith({}))).toThrow("names no NameNode");
});

test("names a token's service as Hadoop's client does", async () => {
  expect(await tokenServiceOf("hdfs://pair/", confWith(FEDERATION))).toBe("ha-hdfs:pair");
  expect(await tokenServiceOf("hdfs://localhost/", confWith({}))).toBe("127.0.0.1:8020");
  const byName = confWith({ "hadoop.security.token.service.use_ip": "false" });
  expect(await tokenServiceOf("hdfs://Localhost:9000/", byName)).toBe("localhost:9000");
});
