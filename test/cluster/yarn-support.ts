// What the tests of YARN jobs share: files on HDFS, a job whose tasks wait to be let through, and what YARN says.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { ResourceManager } from "../../src/runners/yarn/resource-manager.js";
import { startHowdah } from "../support/cli.js";
import { defines, type Files } from "../support/contract/case.js";
import { folderWith } from "../support/files.js";
import { hdfsFolder } from "./support.js";

export const STAGING_AREA = `/tmp/hadoop-yarn/staging/${userInfo().username}/.staging`;

/** The test cluster gives its JVMs a class path and memory limits. With these, a job must bring its own. */
export const WITHOUT_SITE_OPTIONS = {
  "mapreduce.admin.map.child.java.opts": "",
  "mapreduce.admin.reduce.child.java.opts": "",
  "yarn.app.mapreduce.am.admin-command-opts": "",
};

export const clusterJob = (name: string) => `${fileURLToPath(new URL("../jobs/cluster.ts", import.meta.url))}#${name}`;

/** Polls until `probe` gives something, or stops throwing. */
export function eventually<T>(probe: () => T | Promise<T>) {
  return vi.waitFor(async () => (await probe()) || Promise.reject(new Error(`Never true: ${probe}`)), {
    timeout: 240_000,
    interval: 300,
  }) as Promise<NonNullable<T>>;
}

/** A new folder on HDFS that holds `files`. */
export async function siteWith(files: Files) {
  const { conf, fs, folder } = await hdfsFolder({ "howdah.http.retry-time": "120s" });
  for (const [name, content] of Object.entries(files)) await fs.write(`${folder}/${name}`, [Buffer.from(content)]);

  async function read(path: string, prefix = ""): Promise<Record<string, Buffer>> {
    const found = {};
    for (const entry of await fs.list(path)) {
      const name = prefix + entry.path.slice(path.length + 1);
      Object.assign(
        found,
        entry.isDirectory ? await read(entry.path, `${name}/`) : { [name]: await buffer(fs.read(entry.path)) },
      );
    }
    return found;
  }
  const namesIn = async (path: string) =>
    ((await fs.stat(path)) ? await fs.list(path) : []).map((entry) => entry.path.slice(path.length + 1));
  const stagingArea = folder.replace(/\/tmp\/.*/, STAGING_AREA);
  const staged = async () => (await namesIn(stagingArea)).filter((name) => name.startsWith("job_"));
  const stagedBefore = await staged();

  return {
    ...{ conf, fs, folder, stagingArea, read, input: `${folder}/in`, output: `${folder}/out` },
    manager: new ResourceManager(conf),
    /** The folder holds these entries and no others, and nothing new is staged. */
    async expectOnly(...names: string[]) {
      expect(await namesIn(folder)).toEqual(names);
      expect((await staged()).filter((name) => !stagedBefore.includes(name))).toEqual([]);
    },
  };
}

export type Site = Awaited<ReturnType<typeof siteWith>>;

export interface Waiting {
  attemptId: string;
  pid: number;
  /** The daemon's name: nm1 or nm2. */
  node: string;
}

/** Starts the job `gated`, whose attempts wait at a line "wait" and in each reducer until that gate is opened. */
export function startGated({ input, output }: Site, properties = {}, ...options: string[]) {
  const gates = folderWith();
  const all = {
    "test.gates": gates,
    "mapreduce.map.speculative": false,
    "mapreduce.reduce.speculative": false,
    ...properties,
  };
  const { child, ended } = startHowdah(".", ["run", clusterJob("gated"), ...defines(all), ...options, input, output]);
  onTestFinished(async () => {
    child.kill("SIGINT");
    await ended;
  });
  const seen = new Set<string>();
  return {
    child,
    ended,
    open: (gate: "m" | "r") => writeFileSync(`${gates}/${gate}`, ""),
    /** The next attempt to arrive at the gate. */
    async waiting(gate: "m" | "r"): Promise<Waiting> {
      const isNew = (name: string) => name.includes(`_${gate}_`) && !seen.has(name);
      const attemptId = await eventually(() => readdirSync(gates).find(isNew) ?? (child.exitCode !== null && "none"));
      if (attemptId === "none") throw new Error(`The job ended too soon:\n${(await ended).stderr}`);
      seen.add(attemptId);
      return { attemptId, ...(await eventually(() => JSON.parse(readFileSync(`${gates}/${attemptId}`, "utf8")))) };
    },
  };
}

export const jobIdOf = ({ attemptId }: Waiting) => attemptId.replace(/^attempt(_\d+_\d+).*/, "job$1");
