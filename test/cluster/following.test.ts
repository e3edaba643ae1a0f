// Following, detaching from and killing jobs on a cluster, and the settings that say where and how they run.
import { readdirSync } from "node:fs";
import { Pack } from "tar";
import { expect, test } from "vitest";
import { applicationIdOf } from "../../src/runners/yarn/resource-manager.js";
import { howdah } from "../support/cli.js";
import { defines } from "../support/contract/case.js";
import { clusterJob, eventually, jobIdOf, siteWith, startGated, WITHOUT_SITE_OPTIONS } from "./yarn-support.js";

const askJob = async (...args: string[]) => JSON.parse((await howdah(".", ["job", ...args, "--json"])).stdout);

test("Ctrl-C kills a running job and `howdah job kill` one that waits, and both clean up", async () => {
  const site = await siteWith({ "in/a": "wait\n" });
  const inSmallQueue = { "mapreduce.job.queuename": "small" };
  const running = startGated(site, inSmallQueue);
  const attempt = await running.waiting("m");
  const jobId = jobIdOf(attempt);
  expect(await askJob("status", jobId)).toMatchObject({ state: "RUNNING", map: { tasks: 1, completed: 0 } });
  expect(await askJob("logs", jobId)).toEqual([{ source: attempt.attemptId, text: "waiting at m\n" }]);

  const rival = await startGated(site, {}).ended;
  expect(rival.stderr).toMatch(/error: The output .* already exists/);

  // Masters may take half of the cluster at most, and the first job's has some of that.
  const tooLarge = { ...inSmallQueue, "yarn.app.mapreduce.am.resource.mb": 4096 };
  const detached = await startGated({ ...site, output: `${site.folder}/second` }, tooLarge, "--detach").ended;
  const waitingId = detached.stdout.trim();
  expect(detached).toMatchObject({ status: 0, stdout: expect.stringMatching(/^job_\d+_\d+\n$/) });
  await eventually(async () => /the queue runs as many jobs as it may/.test((await askJob("status", waitingId)).note));
  expect((await askJob("list")).slice(0, 2)).toMatchObject([
    { jobId: waitingId, state: "PREP" },
    { jobId, state: "RUNNING" },
  ]);
  expect(await askJob("kill", waitingId)).toMatchObject({ state: "KILLED" });

  running.child.kill("SIGINT");
  const { status, stderr } = await running.ended;
  expect(stderr).toContain(`Follow it at http://localhost:8088/proxy/${applicationIdOf(jobId)}/`);
  expect(stderr).toMatch(/The job was killed/);
  expect(status).toBe(130);
  expect(await site.manager.application(applicationIdOf(jobId))).toMatchObject({ state: "KILLED" });
  await site.expectOnly("in");
});

test("a detached job without input, with tags, a priority, a framework archive and the nodes' own Node", async () => {
  const jars = process.env.HADOOP_JARS!;
  const master = readdirSync(jars).find((name) => name.startsWith("hadoop-mapreduce-client-app"))!;
  const site = await siteWith({ "mr.tar.gz": await new Pack({ cwd: jars, gzip: true }).add(master).end().concat() });
  const properties = {
    "mapreduce.job.name": 'a "name" $(false)',
    "mapreduce.job.tags": "nightly,test",
    "mapreduce.job.priority": "HIGH",
    "mapreduce.application.framework.path": `${site.folder}/mr.tar.gz#mr`,
    "mapreduce.application.classpath": "$PWD/mr/*,$HADOOP_COMMON_HOME/share/hadoop/common/*",
    ...WITHOUT_SITE_OPTIONS,
    "howdah.yarn.node.installed": process.execPath,
  };
  const submitted = await howdah(".", [
    "run",
    clusterJob("withoutInput"),
    "--detach",
    ...defines(properties),
    site.output,
  ]);
  const jobId = submitted.stdout.trim();
  expect(submitted.status, submitted.stderr).toBe(0);
  await eventually(async () => (await site.manager.application(applicationIdOf(jobId)))?.finalStatus !== "UNDEFINED");

  expect(await askJob("status", jobId)).toMatchObject({ state: "SUCCEEDED", name: 'a "name" $(false)' });
  expect(String((await site.read(site.output))["part-r-00000"])).toBe("framework: true, node sent: false\n");
  const [tagged] = await site.manager.applications({ applicationTags: "nightly" });
  expect(tagged.id).toBe(applicationIdOf(jobId));
  expect((await askJob("counters", jobId)).test).toEqual({ cleanups: 1 });
  // A look-up makes the history server take the job's file away, and then only it has the counters.
  await askJob("logs", jobId);
  await eventually(
    async () =>
      !JSON.stringify(
        await site.fs.list(site.stagingArea.replace(/([^/]+)\/.staging$/, "history/done_intermediate/$1")),
      ).includes(jobId),
  );
  expect((await askJob("counters", jobId)).test).toEqual({ cleanups: 1 });
  expect((await howdah(".", ["job", "status", "job_1_9999"])).stderr).toMatch(/knows no job job_1_9999/);
  await eventually(async () => !(await site.fs.stat(`${site.stagingArea}/${jobId}`)));
  await site.expectOnly("mr.tar.gz", "out");
});

test("Node and howdah are stored once, where only the user can reach them", async () => {
  const { fs, stagingArea } = await siteWith({});
  const stored = (await fs.list(`${stagingArea}/howdah`)).filter(({ length }) => length > 1000);
  expect(stored.map(({ path }) => path.replace(/.*\/|[\da-f]{64}/g, ""))).toEqual(["node-", "runtime-.tar.gz"]);
  expect((await fs.stat(`${stagingArea}/howdah`))?.mode).toBe(0o700);
});
