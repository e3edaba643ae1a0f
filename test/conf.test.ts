import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { howdah } from "./support/cli.js";
import { siteXml } from "./support/configuration.js";
import { folderWith } from "./support/files.js";

const files = {
  "etc/core-site.xml": siteXml({ size: "10", "db.password": "hunter2" }),
  "mine.xml": siteXml({ color: "blue", label: "${color} ${size}", url: "u:${db.password}" }),
};

function run(...args) {
  return howdah(folderWith(files), [...args, "-conf", "mine.xml"], { HADOOP_CONF_DIR: "etc" });
}

test("lists every value, expanded, with secrets masked and bad values as they are", async () => {
  const { status, stdout } = await run("conf", "-Dmapreduce.framework.name=yran", "-Da=${b}", "-Db=${a}", "-Dtab=\t");
  expect(status).toBe(0);
  expect(stdout.split("\n")).toEqual(
    expect.arrayContaining([
      "label=blue 10",
      "fs.defaultFS=file:///",
      "db.password=<redacted>",
      "mapreduce.framework.name=yran",
      "a=${b}",
      'tab="\\t"',
    ]),
  );
  expect(stdout).not.toContain("hunter2");
});

test("prints one bare value, or fails if there is none", async () => {
  expect(await run("-D", "color=red", "conf", "label")).toEqual({ status: 0, stdout: "red 10\n", stderr: "" });
  expect(await run("conf", "absent")).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining("is not set") });
});

test("prints JSON, with sources on request", async () => {
  expect(JSON.parse((await run("conf", "--json")).stdout)).toMatchObject({ label: "blue 10", url: "<redacted>" });
  expect(JSON.parse((await run("conf", "--json", "--sources", "-Dcolor=red")).stdout)).toMatchObject({
    color: { value: "red", source: "-D" },
    size: { value: "10", source: expect.stringMatching(/core-site\.xml:2$/) },
    "fs.defaultFS": { source: "the built-in defaults" },
  });
  expect((await run("conf", "color", "--sources")).stdout).toMatch(/^blue\t# from .*mine\.xml:2\n$/);
});

test("an old name gets one notice, however often it is set", async () => {
  const { stdout, stderr } = await run(
    "conf",
    "mapreduce.job.reduces",
    "-Dmapred.reduce.tasks=1",
    "-Dmapred.reduce.tasks=2",
  );
  expect(stdout).toBe("2\n");
  expect(stderr.match(/old name/g)).toHaveLength(1);
});

test("-D without a value is wrong usage", async () => {
  expect(await run("conf", "-D", "color")).toMatchObject({ status: 2, stderr: expect.stringContaining("name=value") });
});

test("the ConfigurationPrinter example prints what the options set", async () => {
  const example = fileURLToPath(new URL("../examples/configuration-printer.ts", import.meta.url));
  const { status, stdout } = await run("run", example, "-D", "color=yellow");
  expect(status).toBe(0);
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(["color=yellow", "size=10", "db.password=<redacted>"]));
});
