import { homedir, tmpdir, userInfo } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, describe, expect, test, vi } from "vitest";
import { siteXml } from "../../test/support/configuration.js";
import { folderWith } from "../../test/support/files.js";
import { warn } from "../base/log.js";
import { Configuration } from "./configuration.js";
import { clientProperties } from "./properties/client.js";
import * as declare from "./property.js";
import { maskSecrets } from "./secrets.js";

vi.mock("../base/log.js");
afterEach(() => {
  vi.unstubAllEnvs();
  vi.clearAllMocks();
});

function confDir(files) {
  const folder = folderWith(Object.fromEntries(Object.entries(files).map(([name, it]) => [name, siteXml(it)])));
  vi.stubEnv("HADOOP_CONF_DIR", folder);
  return folder;
}

function having(properties) {
  const conf = new Configuration();
  for (const [name, value] of Object.entries(properties)) conf.set(name, value, "-D");
  return conf;
}

describe("resources", () => {
  test("the four site files load from HADOOP_CONF_DIR, in order", () => {
    const folder = confDir({
      "core-site.xml": { a: "core", b: "core" },
      "hdfs-site.xml": { b: "hdfs", c: "hdfs" },
      "mapred-site.xml": { c: "mapred", d: "mapred" },
      "yarn-site.xml": { d: "yarn" },
    });
    expect(new Configuration().snapshot()).toEqual({ a: "core", b: "hdfs", c: "mapred", d: "yarn" });
    expect(new Configuration().getPropertySource("c")).toBe(`${folder}/mapred-site.xml:2`);
    expect([...new Configuration(false)]).toEqual([]);
  });

  test("HADOOP_CLASSPATH is searched second, or first on request", () => {
    confDir({ "core-site.xml": { a: "conf dir" } });
    const other = folderWith({ "core-site.xml": siteXml({ a: "class path" }), "mine.xml": siteXml({ b: "mine" }) });
    vi.stubEnv("HADOOP_CLASSPATH", [join(other, "lib/*"), other].join(delimiter));
    const conf = new Configuration();
    conf.addResource("mine.xml");
    expect(conf.snapshot()).toEqual({ a: "conf dir", b: "mine" });
    vi.stubEnv("HADOOP_USER_CLASSPATH_FIRST", "true");
    expect(new Configuration().get("a")).toBe("class path");
  });

  test("a HADOOP_CONF_DIR that does not exist is an error", () => {
    vi.stubEnv("HADOOP_CONF_DIR", join(folderWith(), "absent"));
    expect(() => new Configuration().get("a")).toThrow(/HADOOP_CONF_DIR is .*absent, which is not a folder/);
  });

  test("a final property holds, with a warning that names both files", () => {
    const folder = confDir({ "core-site.xml": { a: "site!" }, "mine.xml": { a: "mine" } });
    const conf = new Configuration();
    conf.addResource(pathToFileURL(join(folder, "mine.xml")));
    expect(conf.get("a")).toBe("site");
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/a is final in .*core-site.xml.*mine.xml/));
  });

  test("a default resource reaches configurations that exist, beneath their own values", () => {
    confDir({ "extra.xml": { a: "extra", b: "extra" }, "mine.xml": { b: "mine" } });
    const conf = new Configuration();
    conf.addResource("mine.xml");
    Configuration.addDefaultResource("extra.xml");
    expect(conf.snapshot()).toEqual({ a: "extra", b: "mine" });
    expect(() => Configuration.addDefaultResource("absent.xml")).toThrow(/absent.xml is in no folder/);
  });

  test("Hadoop's default files stand for the built-in defaults", () => {
    Configuration.addDefaultResource("yarn-default.xml");
    const conf = new Configuration(false);
    expect(conf.get("fs.defaultFS")).toBeUndefined();
    conf.addResource("core-default.xml");
    expect(conf.get("fs.defaultFS")).toBe("file:///");
  });

  test("an empty value over a built-in default is pointed out", () => {
    confDir({ "core-site.xml": { "fs.defaultFS": "" } });
    expect(new Configuration().get("fs.defaultFS")).toBe("file:///");
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("its default applies"));
  });
});

test("a job's own properties override site files, but not final ones, -conf or set", () => {
  confDir({ "core-site.xml": { a: "site", d: "site!" }, "mine.xml": { b: "file" } });
  const conf = having({ c: "set" });
  conf.addResource("mine.xml");
  conf.applyJobDefaults({ a: 1, b: 1, c: 1, d: 1, e: true }, "job.ts");
  expect(conf.snapshot()).toEqual({ a: "1", b: "file", c: "set", d: "site", e: "true" });
  expect(warn).toHaveBeenCalledWith(expect.stringMatching(/d is final.*job.ts/));
});

test("a copy is independent", () => {
  const conf = having({ a: "1" });
  const copy = new Configuration(conf);
  copy.set("a", "2");
  expect([conf.get("a"), copy.get("a"), copy.get("fs.defaultFS")]).toEqual(["1", "2", "file:///"]);
});

test("a snapshot holds what was set, and is neither expanded again nor joined by site files", () => {
  const snapshot = having({ a: "${b}/${env.LATER}", b: "B" }).snapshot();
  expect(snapshot).toEqual({ a: "B/${env.LATER}", b: "B" });
  vi.stubEnv("LATER", "set on the node");
  confDir({ "core-site.xml": { c: "site" } });
  const conf = Configuration.fromSnapshot(snapshot);
  expect(conf.snapshot()).toEqual(snapshot);
  expect(conf.get("mapreduce.framework.name")).toBe("local");
});

test("system properties feed expansion, but cannot be read", () => {
  vi.stubEnv("HADOOP_OPTS", "-Xmx1g -Dx=1 -Dy='a b'");
  vi.stubEnv("HADOOP_CLIENT_OPTS", "-Dx=2");
  const conf = having({ a: "${user.name} ${user.home} ${java.io.tmpdir} ${x} ${y}" });
  expect(conf.get("a")).toBe(`${userInfo().username} ${homedir()} ${tmpdir()} 2 a b`);
  expect([conf.get("user.name"), conf.get("x")]).toEqual([undefined, undefined]);
});

test("a cycle is an error that names its members", () => {
  expect(() => having({ a: "${b}", b: "${a}" }).get("a")).toThrow(/of b, a\. They refer to each other/);
});

test("an old name gets a notice", () => {
  having({ "mapred.reduce.tasks": "2" }).get("mapred.reduce.tasks");
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/mapred.reduce.tasks.*mapreduce.job.reduces/));
});

test("typed setters write what the getters read", () => {
  const conf = new Configuration(false);
  conf.setBoolean("b", true);
  conf.setLong("l", 2n ** 62n);
  conf.setFloat("f", 0.1);
  conf.setTimeDuration("t", 2, "m");
  conf.setStrings("s", "x", "y");
  expect(conf.getBoolean("b", false)).toBe(true);
  expect(conf.getBigInt("l", 0n)).toBe(2n ** 62n);
  expect(conf.getFloat("f", 0)).toBe(0.1);
  expect(conf.getTimeDuration("t", 0, "s")).toBe(120);
  expect(conf.getStrings("s")).toEqual(["x", "y"]);
  expect(() => conf.getLong("l", 0)).toThrow(/at most 9007199254740991/);
  expect(() => conf.setInt("i", 1.5)).toThrow(/whole number/);
});

describe("read", () => {
  test("gives the default, expanded, even where the configuration began empty", () => {
    const property = declare.stringProperty("p", "${hadoop.tmp.dir}/p", "");
    expect(new Configuration(false).read(property)).toBe(`/tmp/hadoop-${userInfo().username}/p`);
    expect(new Configuration().read(declare.intProperty("p", undefined, ""))).toBeUndefined();
  });

  test.each([
    [declare.stringProperty("p", "", "", { verbatim: true }), "\t", "\t"],
    [declare.optionalStringProperty("p", ""), " ", undefined],
    [declare.byteSizeProperty("p", 0, ""), "9223372036854775807", Number.MAX_SAFE_INTEGER],
    [declare.durationProperty("p", 0, "", { unit: "s" }), "2", 2000],
    [declare.enumProperty("p", "NONE", "", { choices: ["NONE", "BLOCK"] }), "block", "BLOCK"],
    [declare.listProperty("p", [], ""), "a,,\n b", ["a", "b"]],
  ])("reads a value of type $type", (property, text, value) => {
    expect(having({ p: text }).read(property)).toEqual(value);
  });

  test.each([
    [declare.booleanProperty("p", false, ""), "ture", "true or false"],
    [declare.intProperty("p", 1, "", { min: 1 }), "0", "at least 1"],
    [declare.floatProperty("p", 1, "", { max: 1 }), "80", "at most 1"],
    [declare.byteSizeProperty("p", 1, ""), "64MB", "a whole number of bytes"],
    [{ ...clientProperties.framework, name: "p" }, "classic", "one of local, yarn"],
  ])("names the property, the value and its source when that is no $type", (property, text, cure) => {
    expect(() => having({ p: text }).read(property)).toThrow(`p is '${text}' (from -D). It must be ${cure}`);
  });
});

describe("secrets", () => {
  test("are masked by Hadoop's patterns, in either case, and by name", () => {
    const secrets = { "db.password": "1", "my.Secret": "2", "fs.s3a.secret.key": "3", pin: "4" };
    const masked = maskSecrets(having({ ...secrets, "mapreduce.job.redacted-properties": "pin", user: "u" }));
    expect(Object.keys(secrets).map((name) => masked[name])).toEqual(Array(4).fill("<redacted>"));
    expect(masked.user).toBe("u");
  });

  test("stay masked inside other values, also after a snapshot", () => {
    vi.stubEnv("DB_PASSWORD", "hunter2");
    const conf = having({
      "db.password": "hunter2",
      login: "u:${db.password}",
      url: "//${login}",
      e: "${env.DB_PASSWORD}",
    });
    expect(conf.snapshot().url).toBe("//u:hunter2");
    for (const it of [conf, Configuration.fromSnapshot(conf.snapshot())]) {
      expect(JSON.stringify(maskSecrets(it))).not.toContain("hunter2");
    }
  });
});
