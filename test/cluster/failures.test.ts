// Jobs that fail on a cluster, and a job that lives through the loss of its parts.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { howdah } from "../support/cli.js";
import { defines, TASK } from "../support/contract/case.js";
import { daemon } from "./support.js";
import {
  clusterJob,
  eventually,
  jobIdOf,
  type Site,
  siteWith,
  startGated,
  WITHOUT_SITE_OPTIONS,
} from "./yarn-support.js";

function runFaulty({ input, output }: Site, ...options: string[]) {
  return howdah(".", ["run", clusterJob("faulty"), "-Dmapreduce.job.reduces=0", ...options, input, output]);
}

test("a task's error reaches the terminal, and --overwrite keeps the old output until a job succeeds", async () => {
  const site = await siteWith({ "in/a": "fine\nthrow\n", "good/a": "fine\n", "out/_SUCCESS": "", "out/old": "old" });
  const { status, stderr } = await runFaulty(site, "--overwrite", "-Dmapreduce.map.maxattempts=1");
  expect(stderr).toMatch(/error: RangeError: no such station\n +at .*test\/jobs\/cluster\.ts:\d+:\d+/);
  expect(stderr).toContain(`${site.input}/a, at offset 5`);
  expect(stderr).toMatch(/attempt_\d+_\d+_m_000000_0.*saw throw/s);
  expect(status).toBe(1);
  expect(Object.keys(await site.read(site.output))).toEqual(["_SUCCESS", "old"]);
  await site.expectOnly("good", "in", "out");

  expect(await runFaulty({ ...site, input: `${site.folder}/good` }, "--overwrite")).toMatchObject({ status: 0 });
  expect(Object.keys(await site.read(site.output))).toEqual(["_SUCCESS", "part-m-00000"]);
  await site.expectOnly("good", "in", "out");
});

test("a task that hangs times out, and says on which record", async () => {
  const site = await siteWith({ "in/a": "fine\nhang\n" });
  const { stderr } = await runFaulty(
    site,
    ...defines({ ...WITHOUT_SITE_OPTIONS, "mapreduce.task.timeout": "20s", "mapreduce.map.maxattempts": 1 }),
  );
  expect(stderr).toMatch(/error: The task made no progress for 20.0 s.*at offset 5/s);
  await site.expectOnly("in");
});

test("the budget for bad records is the job's, not each task's", async () => {
  const site = await siteWith({ "in/a": "throw\n", "in/b": "throw\n" });
  const { stderr } = await runFaulty(site, "-Dhowdah.bad.records.max=1", "-Dmapreduce.map.maxattempts=2");
  expect(stderr).toMatch(/error: The job has more than 1 bad record/);
  await site.expectOnly("in");
});

/** From the file in which its NodeManager notes it. */
function masterPid(jobId: string) {
  const id = jobId.slice("job_".length);
  const folders = ["nm1", "nm2"].map((node) => `${process.env.HADOOP_HOME}/${node}/local/nmPrivate`);
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
  );
  return Number(readFileSync(files.find((file) => file.endsWith(`${id}_01_000001.pid`))!, "utf8"));
}

test("killing a task, the master and a NodeManager still gives each record once", async () => {
  const site = await siteWith({ "in/a": "one\ntwo\ntwo\nthree\n", "in/b": "two\nwait\n" });
  // A task of this size does not fit beside the master, so they all run on the other node, one after another.
  const sizes = { "mapreduce.map.memory.mb": 3072, "mapreduce.reduce.memory.mb": 3072 };
  const job = startGated(site, { ...sizes, "mapreduce.job.reduce.slowstart.completedmaps": 1 });
  const first = await job.waiting("m");
  const jobId = jobIdOf(first);
  process.kill(first.pid, "SIGKILL");

  await job.waiting("m");
  process.kill(masterPid(jobId), "SIGKILL");
  await job.waiting("m");
  job.open("m");

  const reducer = await job.waiting("r");
  await daemon("kill", reducer.node);
  try {
    const nodes = "http://localhost:8088/ws/v1/cluster/nodes?states=LOST";
    await eventually(async () => (await (await fetch(nodes)).text()).includes("LOST"));
  } finally {
    await daemon("start", reducer.node);
  }
  await job.waiting("r");
  // The container may have outlived its NodeManager, as it would not outlive its machine.
  if (existsSync(`/proc/${reducer.pid}`)) process.kill(reducer.pid, "SIGKILL");
  job.open("r");

  const { status, stderr } = await job.ended;
  expect(status, stderr).toBe(0);
  const output = await site.read(site.output);
  expect(Object.keys(output)).toEqual(["_SUCCESS", "part-r-00000"]);
  expect(String(output["part-r-00000"])).toBe("one\t1\nthree\t1\ntwo\t3\nwait\t1\n");
  expect(JSON.parse((await howdah(".", ["job", "counters", "--json", jobId])).stdout)).toMatchObject({
    test: { lines: 6 },
    [TASK]: { MAP_INPUT_RECORDS: 6, MAP_OUTPUT_RECORDS: 6, REDUCE_INPUT_RECORDS: 6, REDUCE_OUTPUT_RECORDS: 4 },
  });
  await site.expectOnly("in", "out");
});
