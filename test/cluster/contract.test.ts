// YARN's side of the contract between the runners: the local runner's bytes and record counters, and Hadoop's own.
import { expect, test } from "vitest";
import { type ContractCase, type ContractRun, defines, runCase, TASK } from "../support/contract/case.js";
import { CONTRACT } from "../support/contract/index.js";
import { streaming } from "../support/contract/streaming.js";
import { wordCount } from "../support/contract/word-count.js";
import { folderWith } from "../support/files.js";
import { hadoop } from "./support.js";
import { eventually, type Site, siteWith } from "./yarn-support.js";

const RECORD_COUNTERS = /^(MAP|REDUCE)_(INPUT|OUTPUT)_(RECORDS|GROUPS|BYTES)$/;

/** Without those of the JVMs and the scheduler, and those that depend on spills. */
function comparable(counters: ContractRun["counters"]) {
  const values = Object.entries(counters).flatMap(([group, values]) =>
    Object.entries(values).map(([name, value]) => ({ group, name, value })),
  );
  const isKept = ({ group, name, value }) =>
    group === TASK
      ? RECORD_COUNTERS.test(name) && value !== 0
      : !/JobCounter|FileSystemCounter|Shuffle Errors/.test(group) && !/^NODE_(CPU_)?MILLIS$/.test(name) && value !== 0;
  return Object.fromEntries(values.filter(isKept).map(({ group, name, value }) => [`${group} / ${name}`, value]));
}

const base64 = (files: Record<string, Buffer>) =>
  Object.entries(files).map(([name, bytes]) => [name, bytes.toString("base64")]);

/** What only Hadoop's own programs can confirm. */
const FURTHER_CHECKS = new Map<ContractCase, (site: Site, run: ContractRun) => Promise<void>>([
  [
    wordCount,
    async ({ folder, input, read }, { jobId, output }) => {
      await hadoop("examples", "wordcount", "-Dmapreduce.job.reduces=2", input, `${folder}/java`);
      expect(base64(output)).toEqual(base64(await read(`${folder}/java`)));
      const page = `http://localhost:19888/ws/v1/history/mapreduce/jobs/${jobId}`;
      const { job } = await eventually(async () =>
        (await fetch(page, { headers: { Accept: "application/json" } })).json(),
      );
      expect(job).toMatchObject({ name: "word count", state: "SUCCEEDED", mapsCompleted: 2, reducesCompleted: 2 });
    },
  ],
  [
    streaming,
    async ({ folder, input, read }, run) => {
      const [, , shipped, ...flags] = streaming.command(input, `${folder}/java`);
      const files = shipped.replace(/[^,]+/g, `${run.folder}/$&`);
      await hadoop(
        "streaming",
        ...defines({ ...streaming.properties, "mapreduce.job.maps": 1 }),
        "-files",
        files,
        ...flags,
      );
      expect(base64(run.output)).toEqual(base64(await read(`${folder}/java`)));
    },
  ],
]);

test.each(CONTRACT.map((each) => [each.name, each] as const))("%s", async (_name, each) => {
  const files = await each.files();
  const folder = folderWith(files);
  const site = await siteWith(Object.fromEntries(Object.entries(files).filter(([name]) => name.startsWith("in/"))));
  const here = await runCase(each, folder, site.input, `${site.folder}/local`, "-Dmapreduce.framework.name=local");
  const there = { ...(await runCase(each, folder, site.input, site.output)), output: await site.read(site.output) };

  expect(there.jobId).toMatch(/^job_\d+_\d+$/);
  await each.check(there);
  expect(base64(there.output)).toEqual(base64(await site.read(`${site.folder}/local`)));
  expect(comparable(there.counters)).toEqual(comparable(here.counters));
  await site.expectOnly("in", "local", "out");
  await FURTHER_CHECKS.get(each)?.(site, there);
});
