// What local jobs leave in the history, and `howdah job`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { HistoryStore } from "../src/history/store.js";
import { howdah, startHowdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";
import { CLUSTER_JOB, clusterJhist } from "./support/jhist.js";

const JOB = `import { defineJob, sum, t } from "howdah";
export default defineJob({
  key: t.text,
  value: t.int,
  mapper(offset, line, context) {
    if (line === "print") console.log("printed by", context.attemptId);
    if (line === "flood") for (let i = 0; i < 15; i++) console.log("x".repeat(2 ** 20 - 1));
    if (line === "fail" || (line === "flaky" && context.attemptId.endsWith("_0"))) throw new Error("bad " + line);
    while (line === "spin");
    context.counter("mine", "lines").increment();
    context.write(line, 1);
  },
  reducer: sum,
});`;

/** A folder with the job, one input file for each text, and a history of its own. */
function project(...inputs: string[]) {
  const folder = folderWith({
    "job.ts": JOB,
    ...Object.fromEntries(inputs.map((text, i) => [`in/${i}`, `${text}\n`])),
  });
  const env = { XDG_STATE_HOME: join(folder, "state"), TMPDIR: folderWith() };
  const store = new HistoryStore(join(folder, "state/howdah/history"));
  const job = (...args: string[]) => howdah(folder, ["job", ...args], env);
  return {
    folder,
    env,
    store,
    job,
    json: async (...args: string[]) => JSON.parse((await job(...args, "--json")).stdout),
    start: (out = "out", ...options: string[]) => startHowdah(folder, ["run", "job.ts", "in", out, ...options], env),
    latest: () => store.load(store.list()[0]!.jobId),
  };
}

/** Waits until a job's history shows one map done and another running. */
async function halfDone({ latest }: ReturnType<typeof project>) {
  const states = () => latest().tasks.map(({ state }) => state);
  await vi.waitFor(() => expect(states()).toEqual(["SUCCEEDED", "RUNNING"]), { timeout: 60_000 });
  return latest().jobId;
}

test("a job that succeeds leaves its tasks, attempts, counters and logs", async () => {
  const { start, latest, job, json, folder } = project("print\nprint", "flaky");
  await start("out", "-Dmapreduce.job.name=two\n\u001b[31mlines").ended;
  const recorded = latest();
  const { jobId } = recorded;
  const first = `${jobId.replace("job", "attempt")}_m_000000_0`;
  expect(recorded).toMatchObject({ state: "SUCCEEDED", runner: "local", logs: [first], advice: [] });
  expect(recorded.damage).toBeUndefined();
  expect(recorded.tasks).toMatchObject([
    { input: { path: join(folder, "in/0"), bytes: 12 }, attempts: [{ attemptId: first, worker: "worker 1" }] },
    { attempts: [{ state: "FAILED", failure: { message: "Error: bad flaky" } }, { state: "SUCCEEDED" }] },
    { kind: "reduce", attempts: [{ hotKeys: [{ key: "print", records: 2 }] }] },
  ]);

  expect(await json("list")).toMatchObject([{ jobId, state: "SUCCEEDED", map: { tasks: 2, completed: 2 } }]);
  expect((await job("list")).stdout).toMatch(/^JOB .*\njob_local\d+_0001 +SUCCEEDED .* 2\/2 +1\/1 +two lines\n$/);
  expect(await json("status", jobId)).toMatchObject({ jobId, state: "SUCCEEDED", advice: [] });
  expect((await json("counters", jobId)).mine).toEqual({ lines: 3 });
  expect((await job("counters", jobId)).stdout).toContain("mine\n  lines  3\n");
  expect(await json("logs", jobId)).toEqual([{ source: first, text: `printed by ${first}\n`.repeat(2) }]);
  expect((await job("logs", jobId, first)).stdout).toBe(`printed by ${first}\n`.repeat(2));
  expect(await job("logs", jobId, "../summary")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("has no"),
  });
  expect((await job("kill", jobId)).stderr).toMatch(/^error: .* is not running.* SUCCEEDED\.\n$/);
});

test("a job that fails says why, and its other attempts are killed", async () => {
  const { start, latest, job } = project("spin\n", "fail");
  await start("out", "-Dmapreduce.map.maxattempts=2", "-Dhowdah.local.workers=2").ended;
  const { jobId, state, tasks } = latest();
  expect(state).toBe("FAILED");
  expect(tasks.map((task) => [task.state, ...task.attempts.map((attempt) => attempt.state)])).toEqual([
    ["KILLED", "KILLED"],
    ["FAILED", "FAILED", "FAILED"],
  ]);
  expect((await job("status", jobId)).stdout).toMatch(/FAILED.*error: Error: bad fail\n.*job\.ts:8:.*record: +'fail'/s);
});

test("the configuration has its sources and no secrets, and only the user can read it", async () => {
  const { start, latest, store } = project("a");
  await start("out", "-Ddb.password=hunter2", "-Ddb.url=pg://me:${db.password}@db", "-Dplain=1").ended;
  expect(latest().configuration).toEqual(
    expect.arrayContaining([
      { name: "db.url", value: "<redacted>", source: expect.any(String) },
      { name: "plain", value: "1", source: expect.stringContaining("-D") },
    ]),
  );
  expect(JSON.stringify(readFolder(store.folder))).not.toContain("hunter2");
  for (const path of [".", ...readdirSync(store.folder, { recursive: true })]) {
    expect(statSync(join(store.folder, String(path))).mode & 0o077).toBe(0);
  }
});

test("a running job shows its progress, and `job kill` ends it cleanly", async () => {
  const here = project("done first", "spin");
  const { child, ended } = here.start();
  onTestFinished(() => void child.kill("SIGKILL"));
  const jobId = await halfDone(here);
  expect(await here.json("status", jobId)).toMatchObject({ state: "RUNNING", map: { tasks: 2, completed: 1 } });
  expect((await here.json("counters", jobId)).mine).toEqual({ lines: 1 });
  expect(await here.json("kill", jobId)).toMatchObject({ jobId, state: "KILLED" });
  expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining("The job was killed") });
  expect(here.latest().tasks.map(({ state }) => state)).toEqual(["SUCCEEDED", "KILLED"]);
  expect(readdirSync(here.folder).sort()).toEqual(["in", "job.ts", "state"]);
});

test("`job kill` ends a job that a program runs, and the program goes on", async () => {
  const here = project("done first", "spin");
  mkdirSync(join(here.folder, "node_modules"));
  symlinkSync(new URL("..", import.meta.url), join(here.folder, "node_modules/howdah"));
  writeFileSync(join(here.folder, "job.mjs"), JOB);
  const driver = `import { Job } from "howdah"; import job from "./job.mjs";
    console.log("succeeded:", await new Job(job).addInputPath("in").setOutputPath("out").waitForCompletion(false));`;
  writeFileSync(join(here.folder, "driver.mjs"), driver);
  const child = spawn(process.execPath, ["driver.mjs"], { cwd: here.folder, env: { ...process.env, ...here.env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([text(child.stdout), once(child, "close")]);
  expect((await here.job("kill", await halfDone(here))).stdout).toMatch(/^Killed job_local/);
  expect(await ended).toEqual(["succeeded: false\n", [0, null]]);
});

test("a job whose process died is lost", async () => {
  const here = project("done first", "spin");
  const { child, ended } = here.start();
  const jobId = await halfDone(here).finally(() => child.kill("SIGKILL"));
  await ended;
  expect(await here.json("list")).toMatchObject([{ jobId, state: "LOST" }]);
  expect(here.latest()).toMatchObject({ state: "LOST", tasks: [{ state: "SUCCEEDED" }, { state: "LOST" }] });
  expect(await here.job("kill", jobId)).toMatchObject({ status: 1, stderr: expect.stringContaining("It is LOST") });
});

test("concurrent jobs each get an ID and an entry", async () => {
  const { start, store } = project("a");
  await Promise.all([0, 1, 2, 3].map((i) => start(`out${i}`).ended));
  expect(new Set(store.list().map(({ jobId, state }) => state === "SUCCEEDED" && jobId)).size).toBe(4);
});

test("a history folder that cannot be written gives one warning, and the job succeeds", async () => {
  const { start, folder } = project("print");
  const { status, stderr } = await start("out", "-Dmapreduce.jobhistory.done-dir=job.ts/history").ended;
  expect(status).toBe(0);
  expect(stderr.match(/warning: .*/g)).toEqual([expect.stringContaining("Point mapreduce.jobhistory.done-dir at")]);
  expect(existsSync(join(folder, "out/_SUCCESS"))).toBe(true);
});

test("past the limit on a job's logs, only their ends are kept", async () => {
  const { start, store, latest } = project(...new Array(5).fill("flood\nprint"), "pad".repeat(6e6));
  await start().ended;
  const { jobId, logs } = latest();
  const cut = logs.map((id) => store.log(jobId, id)!).filter((log) => log.length < 2 ** 20);
  expect(cut).toEqual([expect.stringMatching(/^\(The job's logs are full.*printed by attempt/s)]);
});

test("cut-off and foreign files are listed as far as they go, beside the others", async () => {
  const { start, store, latest, job, json } = project("a");
  await start().ended;
  const { jobId } = latest();
  const { jhist } = store.folderOf(jobId)!;
  truncateSync(jhist, readFileSync(jhist).lastIndexOf("REDUCE_ATTEMPT_FINISHED"));
  writeFileSync(join(store.folder, "notes.jhist"), "hello");
  writeFileSync(join(store.folder, `${CLUSTER_JOB}-1-ana.jhist`), clusterJhist({ big: 2n ** 60n }));

  const states = Object.fromEntries((await json("list")).map(({ jobId, state }) => [jobId, state]));
  expect(states).toEqual({ [jobId]: "SUCCEEDED", "notes.jhist": "UNREADABLE", [CLUSTER_JOB]: "SUCCEEDED" });
  expect(await job("status", jobId)).toMatchObject({ status: 0, stderr: expect.stringContaining("is cut off") });
  expect((await job("status", "notes.jhist")).stderr).toMatch(/notes.jhist is not a job history file\.\n$/);
  expect((await job("counters", CLUSTER_JOB)).stdout).toContain("2,305,843,009,213,693,952");
  expect(await json("status", jhist)).toMatchObject({ jobId, state: "LOST", map: { completed: 1 } });
});

test("an unknown job or a malformed ID is refused", async () => {
  const { job, json } = project();
  expect(await json("list")).toEqual([]);
  expect(await job("status", "job_local1_0001")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("is not in"),
  });
  expect(await job("logs", "../..")).toMatchObject({ status: 2, stderr: expect.stringContaining("is not a job's ID") });
});
