import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { CLUSTER_JOB, clusterJhist } from "../../test/support/jhist.js";
import { thisProcess } from "../base/process-identity.js";
import { Configuration } from "../conf/configuration.js";
import { storeClusterJob } from "./cluster-job.js";
import { historyFolder } from "./layout.js";
import { JobRecorder } from "./recorder.js";
import { saveSummary } from "./saved-summary.js";
import { HistoryStore } from "./store.js";

const DAY = 86_400_000;
const MAP = "attempt_1700000000000_0007_m_000000_0";

function history(properties = {}) {
  const conf = new Configuration();
  const folders = { "mapreduce.jobhistory.done-dir": folderWith(), "howdah.profile.dir": folderWith() };
  for (const [name, value] of Object.entries({ ...folders, ...properties })) conf.set(name, value);
  const store = HistoryStore.of(conf);
  /** Storing a job is also what sets the cleaner off. */
  const add = (jobId, daysAgo = 0, more = {}) => {
    const jhist = clusterJhist({ start: Math.round(Date.now() - daysAgo * DAY) });
    storeClusterJob(conf, jobId, { jhist, details: [], logs: { [MAP]: "hello" }, profiles: { [MAP]: "{}" }, ...more });
    return store.folderOf(jobId)!;
  };
  return { conf, store, add, ids: () => store.list().map(({ jobId }) => jobId) };
}

test("a cluster's job is stored with its own failures, logs, profiles and masked configuration", () => {
  const { store, add } = history({ "my.password": "x" });
  const failure = { code: "USER_ERROR", message: "Error: mine", frames: [] };
  add(CLUSTER_JOB, 0, { details: [{ id: MAP, failure }] });
  const job = store.load(CLUSTER_JOB);
  expect(job).toMatchObject({ runner: "yarn", state: "SUCCEEDED", logs: [MAP], profiles: [MAP] });
  expect(job.tasks[0]!.attempts[0]!.failure).toEqual(failure);
  expect(job.configuration).toContainEqual({ name: "my.password", value: "<redacted>", source: "code" });
  expect([store.log(CLUSTER_JOB, MAP), store.profile(CLUSTER_JOB, MAP)]).toEqual(["hello", "{}"]);
});

test("a cluster's job shows its progress while it is followed, and then its master's history", () => {
  const { conf, store, add, ids } = history();
  const phase = { tasks: 2, completed: 1, progress: 0.5 };
  const running = {
    jobId: CLUSTER_JOB,
    name: "n",
    user: "u",
    runner: "yarn",
    state: "RUNNING",
    map: phase,
    reduce: phase,
  };
  const recorder = new JobRecorder(conf, { summary: () => ({ ...running, startTime: Date.now() }), kill() {} }, []);
  expect(store.load(CLUSTER_JOB)).toMatchObject(running);
  recorder.handOver();
  add(CLUSTER_JOB);
  expect(ids()).toEqual([CLUSTER_JOB]);
  expect(store.load(CLUSTER_JOB)).toMatchObject({ state: "SUCCEEDED", logs: [MAP] });
});

test("the history server's folder in a cluster's site files is not taken for this machine's", () => {
  const { conf } = history({ "fs.defaultFS": "hdfs://nn:8020", "mapreduce.jobhistory.done-dir": "/mr-history/done" });
  expect(historyFolder(conf)).toBe(join(process.env.XDG_STATE_HOME!, "howdah/history"));
  conf.set("mapreduce.jobhistory.done-dir", "file:///var/history");
  expect(historyFolder(conf)).toBe("/var/history");
});

test("nothing outside the folder is read", () => {
  const { store, add } = history();
  const folder = add(CLUSTER_JOB);
  const outside = join(folderWith({ "secret.log": "secret" }), "secret.log");
  symlinkSync(outside, folder.log("attempt_1"));
  for (const id of ["attempt_1", `../../../../../../..${outside.slice(0, -4)}`]) {
    expect(store.log(CLUSTER_JOB, id)).toBeUndefined();
  }
  expect(() => store.load("..")).toThrow("is not in");
});

test("a job whose side files are damaged is still listed and shown from its events", () => {
  const { store, add } = history();
  const folder = add(CLUSTER_JOB);
  for (const text of ["", "{", "null", "[1]", '{"name":1}', '"text"']) {
    for (const file of [folder.summary, folder.details, folder.configuration]) writeFileSync(file, text);
    expect(store.list()).toMatchObject([{ jobId: CLUSTER_JOB, state: "SUCCEEDED" }]);
    expect(store.load(CLUSTER_JOB)).toMatchObject({ state: "SUCCEEDED", configuration: [] });
  }
  rmSync(folder.summary);
  writeFileSync(folder.jhist, "Avro");
  expect(store.list()).toMatchObject([{ jobId: CLUSTER_JOB, state: "UNREADABLE" }]);
});

test("a job on another host is lost once its summary stops changing", () => {
  const { store, add } = history();
  const folder = add(CLUSTER_JOB);
  saveSummary(folder, { ...store.list()[0]!, state: "RUNNING" }, { ...thisProcess(), host: "elsewhere" });
  expect(store.summary(CLUSTER_JOB)!.state).toBe("RUNNING");
  utimesSync(folder.summary, 0, new Date(Date.now() - DAY));
  expect(store.summary(CLUSTER_JOB)!.state).toBe("LOST");
});

describe("the cleaner", () => {
  test("keeps a week, and leaves no empty folder", () => {
    const { add, ids, store } = history();
    add("job_1_0001", 6.9);
    add("job_1_0002", 7.1);
    add("job_1_0003");
    expect(ids()).toEqual(["job_1_0003", "job_1_0001"]);
    expect(readdirSync(store.folder)).toHaveLength(2);
  });

  test("follows mapreduce.jobhistory.max-age-ms", () => {
    const { add, ids } = history({ "mapreduce.jobhistory.max-age-ms": `${DAY}` });
    add("job_1_0001", 2);
    add("job_1_0002");
    expect(ids()).toEqual(["job_1_0002"]);
  });

  test("keeps an old job that still runs, or that ended lately", () => {
    const { add, ids, store } = history();
    const running = add("job_1_0001", 9);
    saveSummary(running, { ...store.list()[0]!, state: "RUNNING", finishTime: undefined }, thisProcess());
    saveSummary(add("job_1_0002", 8), { ...store.list()[0]!, finishTime: Date.now() });
    add("job_1_0003");
    expect(ids()).toHaveLength(3);
  });

  test("deletes only what howdah wrote", () => {
    const { add, ids, store } = history();
    const old = add("job_1_0001", 30);
    const foreign = [
      `${old.path}/notes.txt`,
      `${old.path}/../job_1_0009/job_1_0009.xml`,
      `${store.folder}/2001/a.jhist`,
    ];
    for (const path of foreign) {
      mkdirSync(join(path, ".."), { recursive: true });
      writeFileSync(path, "");
    }
    add("job_1_0002");
    expect(ids()).toEqual(["job_1_0002"]);
    expect(foreign.filter((path) => !existsSync(path))).toEqual([]);
    expect(readdirSync(old.path)).toEqual(["notes.txt"]);
  });
});
