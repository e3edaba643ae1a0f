import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { create } from "tar";
import { expect, test } from "vitest";
import { first } from "../../test/jobs/drivers/several.js";
import { folderWith, readFolder } from "../../test/support/files.js";
import { unpackArchive } from "../fs/archives.js";
import { userName } from "../fs/path.js";
import { withOwner } from "../fs/scratch.js";
import { Job } from "../index.js";
import { JobInputs } from "./job-inputs.js";
import { JobSubmitter } from "./submitter.js";

const STEPS = ["stagingRoot", "newJobId", "obtainAccess", "writeSplits", "jobProperties", "submit"];

/** A job with side files, and a runner like a cluster's that notes what is staged at each call. */
function setUp(onStep = (_step) => {}) {
  const folder = folderWith({ "in/a": "small\n", "in/b": "much larger\n", "side.txt": "side", "tree/@deep/leaf": "x" });
  create({ sync: true, gzip: true, cwd: folder, file: join(folder, "tree.tgz") }, ["tree"]);
  const job = new Job(first)
    .addInputPath(join(folder, "in"))
    .setOutputPath(join(folder, "out"))
    .addCacheFile(join(folder, "side.txt#link"))
    .addCacheFile(join(folder, "tree"))
    .addCacheArchive(join(folder, "tree.tgz"));
  const area = join(folder, "staging", userName(), ".staging");
  const staged = () => (statSync(area, { throwIfNoEntry: false }) ? readdirSync(area, { recursive: true }) : []);
  const calls = [];
  const answers = {
    stagingRoot: () => join(folder, "staging"),
    newJobId: () => "job_1_0001",
    jobProperties: (plan) => plan.conf.snapshot(),
    submit: (plan) => ({ plan }),
  };
  const record =
    (step) =>
    (...args) => {
      calls.push([
        step,
        staged()
          .flatMap((path) => /^job_1_0001[^/]*\/([^./][^/]*)$/.exec(path)?.[1] ?? [])
          .sort(),
      ]);
      onStep(step);
      return answers[step]?.(...args);
    };
  const runner = Object.fromEntries(STEPS.map((step) => [step, record(step)]));
  function submit(signal = new AbortController().signal) {
    const conf = job.getConfiguration();
    return new JobSubmitter(first, conf, new JobInputs(first, conf, new Map())).submit(runner, signal);
  }
  return { folder, area, job, calls, staged, submit };
}

test("submits in Hadoop's order", async () => {
  const { submit, calls, area } = setUp();
  const { plan } = await submit();
  const uploaded = ["archives", "files", "job.tar.gz"];
  expect(calls).toEqual([
    ["stagingRoot", []],
    ["newJobId", []],
    ["obtainAccess", []],
    ["writeSplits", uploaded],
    ["jobProperties", uploaded],
    ["submit", [...uploaded, "job.xml"]],
  ]);
  expect(plan.stagingFolder).toBe(join(area, withOwner("job_1_0001")));
  expect([area, plan.stagingFolder].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700]);
  expect(plan.maps.map(({ inputOrder }) => inputOrder)).toEqual([1, 0]);
  const xml = readFileSync(join(plan.stagingFolder, "job.xml"), "utf8").replace(/>\s+</g, "><");
  expect(xml).toContain("<name>mapreduce.job.maps</name><value>2</value>");
  expect(xml).toContain(`<name>mapreduce.job.submithostname</name><value>${hostname()}</value>`);
});

test("a folder travels to a cluster as one archive, with what its links point to", async () => {
  const { submit, folder } = setUp();
  symlinkSync("../side.txt", join(folder, "tree/linked"));
  const { cache, conf } = (await submit()).plan;
  expect(cache.map(({ name, kind }) => `${kind} ${name}`)).toEqual(["file link", "archive tree", "archive tree.tgz"]);
  await unpackArchive(cache[1].path, join(folder, "unpacked"), conf);
  expect(readFolder(join(folder, "unpacked"))).toEqual({ "@deep/leaf": "x", linked: "side" });
});

test.each(STEPS)("a failure in %s is the last step, and leaves nothing staged", async (failing) => {
  const { submit, calls, staged } = setUp((step) => {
    if (step === failing) throw new Error(`${step} broke`);
  });
  await expect(submit()).rejects.toThrow(`${failing} broke`);
  expect([calls.at(-1)[0], staged()]).toEqual([failing, []]);
});

test.each(STEPS.slice(0, -1))("a kill during %s keeps the job from the runner", async (moment) => {
  const killing = new AbortController();
  const { submit, calls, staged } = setUp((step) => step === moment && killing.abort());
  expect(await (await submit(killing.signal)).wait()).toMatchObject({ state: "KILLED", jobId: "job_1_0001" });
  expect(calls.map(([step]) => step)).not.toContain("submit");
  expect(staged()).toEqual([]);
});

test("a missing input, or a side file that cannot be read, leaves nothing staged", async () => {
  const missing = setUp();
  missing.job.addInputPath(join(missing.folder, "absent"));
  await expect(missing.submit()).rejects.toMatchObject({ code: "INPUT_NOT_FOUND" });
  const broken = setUp();
  symlinkSync("absent", join(broken.folder, "tree/dangling"));
  await expect(broken.submit()).rejects.toThrow("dangling");
  expect([missing.staged(), broken.staged()]).toEqual([[], []]);
});

test.each([
  ["OUTPUT_EXISTS", ({ folder }) => mkdirSync(join(folder, "out"))],
  ["CACHE_NAME_TAKEN", ({ folder, job }) => job.addCacheFile(join(folder, "in/a#link"))],
  ["FILE_NOT_FOUND", ({ folder, job }) => job.getConfiguration().set("tmpfiles", `file:${folder}/absent`)],
  ["NOT_A_FILE", ({ folder, job }) => job.addCacheArchive(join(folder, "in"))],
  ["ARCHIVE_UNREADABLE", ({ folder }) => writeFileSync(join(folder, "tree.tgz"), "not an archive")],
  ["ARCHIVE_TOO_LARGE", ({ job }) => job.getConfiguration().set("howdah.cache.archive.max-entries", "1")],
  [
    "ARCHIVE_BAD_ENTRY",
    ({ folder }) =>
      create({ sync: true, preservePaths: true, cwd: join(folder, "in"), file: join(folder, "tree.tgz") }, ["../tree"]),
  ],
  ["BAD_LIBJAR", ({ folder, job }) => job.addFileToClassPath(join(folder, "in"))],
])("%s comes before any call of the runner", async (code, spoil) => {
  const setting = setUp();
  spoil(setting);
  await expect(setting.submit()).rejects.toMatchObject({ code });
  expect(setting.calls).toEqual([]);
});
