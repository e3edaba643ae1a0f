// A job on a cluster with Kerberos, https, and a standby for both the NameNode and the ResourceManager.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tokensOfThisProcess } from "../../../src/fs/http/tokens.js";
import { howdah } from "../../support/cli.js";
import { daemon, hadoopAsSuperuser } from "../support.js";
import { eventually, jobIdOf, siteWith, startGated } from "../yarn-support.js";

function tokensOf(pid: number) {
  const variables = readFileSync(`/proc/${pid}/environ`, "utf8");
  process.env.HADOOP_TOKEN_FILE_LOCATION = /HADOOP_TOKEN_FILE_LOCATION=([^\0]*)/.exec(variables)![1];
  try {
    return tokensOfThisProcess();
  } finally {
    delete process.env.HADOOP_TOKEN_FILE_LOCATION;
  }
}

test("without a ticket, a job is refused with the cure", async () => {
  const site = await siteWith({ "in/a": "a\n" });
  const { stderr } = await howdah(".", ["example", "wordcount", site.input, site.output], {
    KRB5CCNAME: "FILE:/nonexistent",
  });
  expect(stderr).toMatch(/^error: .* Run kinit.*\n$/);
  await site.expectOnly("in");
});

test("tasks work by a token that is never shown, and the job outlives a failover of both masters", async () => {
  const site = await siteWith({ "in/a": "one\nwait\none\n" });
  const job = startGated(site, { "howdah.http.retry-time": "120s" });
  const attempt = await job.waiting("m");
  const jobId = jobIdOf(attempt);
  const token = tokensOf(attempt.pid).find(({ kind }) => kind === "HDFS_DELEGATION_TOKEN")!;
  expect(token.service).toBe("ha-hdfs:cluster");
  const staged = await site.read(`${site.stagingArea}/${jobId}`);
  expect(Object.keys(staged)).toContain("job.xml");

  await hadoopAsSuperuser("haadmin", "-transitionToStandby", "nn2");
  await hadoopAsSuperuser("haadmin", "-transitionToActive", "nn1");
  await daemon("kill", "rm2");
  try {
    await hadoopAsSuperuser("rmadmin", "-transitionToActive", "rm1", "--forceactive");
    job.open("m");
    job.open("r");
    const { status, stderr } = await job.ended;
    expect(status, stderr).toBe(0);
    expect(String((await site.read(site.output))["part-r-00000"])).toBe("one\t2\nwait\t1\n");
    expect(stderr).toMatch(/test \/ lines: 3/);

    const logs = await eventually(
      async () => (await howdah(".", ["job", "logs", jobId])).stdout.match(/.*waiting at m.*waiting at r.*/s)?.[0],
    );
    for (const text of [stderr, logs, ...Object.values(staged)])
      expect(text.includes(token.urlString.slice(0, 60))).toBe(false);
    await site.expectOnly("in", "out");
  } finally {
    await daemon("start", "rm2");
    await hadoopAsSuperuser("haadmin", "-transitionToStandby", "nn1");
    await hadoopAsSuperuser("haadmin", "-transitionToActive", "nn2");
  }
});
