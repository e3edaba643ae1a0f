import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Configuration } from "../conf/configuration.js";
import { baseName, compareNames, contains, joinPath, parentPath, qualify, toUri } from "./path.js";

const local = new Configuration();
const cluster = new Configuration();
cluster.set("fs.defaultFS", "hdfs://h0:8020/");

test.each([
  ["in/../a//b/", `${process.cwd()}/a/b`, "hdfs://h0:8020/user/ada/a/b"],
  ["12:30.log", `${process.cwd()}/12:30.log`, "hdfs://h0:8020/user/ada/12:30.log"],
  ["/a%20b", "/a%20b", "hdfs://h0:8020/a%20b"],
  ["file:/a", "/a", "/a"],
  ["file:///a", "/a", "/a"],
  ["hdfs:///a", "hdfs:///a", "hdfs://h0:8020/a"],
  ["HDFS://h1", "hdfs://h1/", "hdfs://h1/"],
])("qualifies %s", (path, locally, onCluster) => {
  vi.stubEnv("HADOOP_USER_NAME", "ada");
  expect([qualify(path, local), qualify(path, cluster)]).toEqual([locally, onCluster]);
  expect(qualify(toUri(onCluster), cluster)).toBe(onCluster);
});

test("refuses an empty path and a file on another host", () => {
  expect(() => qualify("", local)).toThrow("empty");
  expect(() => qualify("file://data/in", local)).toThrow("file:///");
});

test.each(["/", "hdfs://h0:8020/"])("takes paths under %s apart", (root) => {
  const path = joinPath(root, "a", "b");
  expect([path, baseName(path), parentPath(path)]).toEqual([`${root}a/b`, "b", `${root}a`]);
  expect([parentPath(`${root}a`), parentPath(root)]).toEqual([root, root]);
  expect([root, `${root}a`, path].every((folder) => contains(folder, path))).toBe(true);
  expect(contains(`${root}a`, `${root}ab`)).toBe(false);
});

test("orders names by their UTF-8 bytes", () => {
  const name = fc.string({ unit: fc.constantFrom("a", "b", "～", "😀", "😁"), maxLength: 3 });
  fc.assert(
    fc.property(name, name, (a, b) => Math.sign(compareNames(a, b)) === Buffer.from(a).compare(Buffer.from(b))),
  );
});
