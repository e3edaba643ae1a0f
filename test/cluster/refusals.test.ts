// Jobs that a cluster cannot run: each gets one message with the cure, and leaves nothing behind.
import { userInfo } from "node:os";
import { expect, test } from "vitest";
import { howdah } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { daemon, hdfsFolder } from "./support.js";
import { eventually, type Site, siteWith } from "./yarn-support.js";

async function expectRefusal(site: Site, args: string[], message: RegExp) {
  const { status, stderr } = await howdah(".", ["example", "wordcount", ...args]);
  expect(stderr.match(/^error: .*/gms)?.join()).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(1);
  await site.expectOnly("in");
}

test.each([
  ["-Dyarn.resourcemanager.webapp.address=localhost:1", /Cannot reach the ResourceManager.*refused.*HADOOP_CONF_DIR/],
  [
    "-Dyarn.resourcemanager.webapp.address=localhost:8032",
    /ResourceManager.*yarn.resourcemanager.webapp.address|web port/,
  ],
  ["-Dyarn.resourcemanager.webapp.address=localhost:9870", /is the ResourceManager's web port/],
  ["-Dmapreduce.job.queuename=nowhere", /no queue .*mapreduce.job.queuename/],
  ["-Dmapreduce.map.memory.mb=9000", /9000 MB, and this cluster's largest has 4096. Lower mapreduce.map.memory.mb/],
  ["-Dmapreduce.reduce.cpu.vcores=99", /Lower mapreduce.reduce.cpu.vcores/],
  ["-Dmapreduce.map.memory.mb=512", /cannot hold .* Raise mapreduce.map.memory.mb/],
  ["-Dyarn.app.mapreduce.am.staging-dir=/closed", /Permission denied.*Ask the owner/],
  ["-Dhowdah.yarn.node.installed=/no/such/node", /Node does not start .*No such file.*howdah.yarn.node.binary/s],
  ["--inline", /--inline .* -jt local/],
  ["--detach --overwrite", /cannot --detach/],
])("%s", async (options, message) => {
  const site = await siteWith({ "in/a": "a\n" });
  await expectRefusal(site, [...options.split(" "), site.input, site.output], message);
});

test("a Node build for another system", async () => {
  const site = await siteWith({ "in/a": "a\n" });
  const node = `${folderWith({ node: Buffer.from("cffaedfe0c000001000000000200", "hex") })}/node`;
  await expectRefusal(
    site,
    [`-Dhowdah.yarn.node.binary=${node}`, site.input, site.output],
    /Node does not start .*Exec format error/,
  );
});

test("paths that the nodes cannot use", async () => {
  const site = await siteWith({ "in/a": "a\n" });
  const local = folderWith({ a: "a\n", "$(date)": "" });
  await expectRefusal(site, [`file:${local}/a`, site.output], /on this machine.*howdah fs put/);
  await expectRefusal(site, [site.input, `file:${local}/out`], /on this machine/);
  await expectRefusal(site, [site.input, "/closed/out"], /Permission denied.*Ask the owner/);
  await expectRefusal(site, ["-files", `${local}/$(date)`, site.input, site.output], /cannot deliver a file named/);
});

test("a folder for Node that others can write to", async () => {
  const site = await siteWith({ "in/a": "a\n" });
  const { fs, folder } = await hdfsFolder();
  await fs.mkdirs(`${folder}/${userInfo().username}/.staging/howdah`, 0o777);
  await expectRefusal(
    site,
    [`-Dyarn.app.mapreduce.am.staging-dir=${folder}`, site.input, site.output],
    /others could replace it/,
  );
});

test("submission over REST is switched off", async () => {
  const site = await siteWith({ "in/a": "a\n" });
  await daemon("kill", "rm1");
  try {
    await daemon("start", "rm1", "-Dyarn.webapp.enable-rest-app-submissions=false");
    await expectRefusal(site, [site.input, site.output], /set yarn.webapp.enable-rest-app-submissions to true/);
  } finally {
    await daemon("kill", "rm1");
    await daemon("start", "rm1");
    await eventually(async () =>
      /"activeNodes":"?2/.test(
        await (
          await fetch("http://localhost:8088/ws/v1/cluster/metrics", { headers: { Accept: "application/json" } })
        ).text(),
      ),
    );
  }
});
