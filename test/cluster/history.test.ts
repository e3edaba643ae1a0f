// A job on the real cluster ends up in this machine's history, with its profiles and hot keys.
import { readdirSync } from "node:fs";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { HistoryStore } from "../../src/history/store.js";
import { howdah } from "../support/cli.js";
import { folderWith } from "../support/files.js";
import { hdfsFolder } from "./support.js";

const JOB = `${fileURLToPath(new URL("../jobs/tuning.ts", import.meta.url))}#computing`;

test("a cluster's job is recorded and profiled like a local one", async () => {
  const { conf, fs, folder } = await hdfsFolder();
  await fs.write(`${folder}/in`, Readable.from([Buffer.from(`${"hot\n".repeat(99)}cold\n`)]));
  const here = folderWith();
  const options = ["-Drounds=2000000", "-Dmapreduce.task.profile=true", "-Dmy.password=hunter2"];
  const store = HistoryStore.of(conf);
  const running = howdah(here, ["run", JOB, `${folder}/in`, `${folder}/out`, ...options]);
  const live = () => store.list().map(({ jobId }) => store.load(jobId));
  await expect.poll(live, { timeout: 240_000 }).toMatchObject([{ runner: "yarn", state: "RUNNING" }]);
  const { status, stderr } = await running;
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Profiled 2 attempts.*\n +\d+% +slowChecksum +\S*test\/jobs\/tuning\.ts:\d+\n/);

  const jobId = /job_\d+_\d+/.exec(stderr)![0];
  const attempts = ["m", "r"].map((kind) => `${jobId.replace("job", "attempt")}_${kind}_000000_0`);
  expect(readdirSync(here).sort()).toEqual(attempts.map((id) => `${id}.cpuprofile`));
  const job = store.load(jobId);
  expect(job).toMatchObject({ runner: "yarn", state: "SUCCEEDED", profiles: attempts });
  expect(job.damage).toBeUndefined();
  expect(job.tasks).toMatchObject([
    { input: { path: `${folder}/in` }, attempts: [{ state: "SUCCEEDED" }] },
    { attempts: [{ hotKeys: [{ key: "hot", records: 99 }] }] },
  ]);
  expect(job.configuration).toContainEqual(expect.objectContaining({ name: "my.password", value: "<redacted>" }));
  const counters = JSON.parse((await howdah(here, ["job", "counters", jobId, "--json"])).stdout);
  expect(counters["org.apache.hadoop.mapreduce.TaskCounter"].MAP_INPUT_RECORDS).toBe(100);
  // Advice rests on these two.
  const { NODE_MILLIS, NODE_CPU_MILLIS } = job.tasks[0]!.attempts[0]!.counters.howdah!;
  expect(NODE_CPU_MILLIS).toBeGreaterThan(0);
  expect(NODE_MILLIS).toBeGreaterThan(0);
});
