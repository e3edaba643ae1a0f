// Profiles of local tasks, from the property to the files and the summary.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { summarizeProfiles } from "../src/history/profile-summary.js";
import { howdah } from "./support/cli.js";
import { folderWith } from "./support/files.js";

const JOB = `import { setTimeout } from "node:timers/promises";
import { defineJob, t } from "howdah";
import { slowChecksum } from "./slow lib";
export default defineJob({
  key: t.text,
  value: t.long,
  async mapper(offset, line, context) {
    if (line === "wait") await setTimeout(300);
    context.write(line, slowChecksum(line === "slow" ? 4e7 : 1));
    if (line === "fail") throw new Error("no");
  },
});`;
const LIBRARY = `interface Erased {
  byTheCompiler: true;
}
export function slowChecksum(rounds: number): number {
  let checksum = 0;
  for (let i = 0; i < rounds; i++) checksum = (checksum * 31 + i) % 1000003;
  return checksum;
}`;

async function profile(inputs: string[], ...options: string[]) {
  const files = Object.fromEntries(inputs.map((line, i) => [`in/${i}`, `${line}\n`]));
  const folder = folderWith({ "job.ts": JOB, "slow lib.ts": LIBRARY, ...files });
  const { stderr } = await howdah(folder, ["run", "job.ts", "in", "out", "-Dmapreduce.task.profile=true", ...options]);
  const names = readdirSync(folder).filter((name) => name.endsWith(".cpuprofile"));
  const profiles = names.sort().map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  return { folder, stderr, profiles, attempts: names.map((name) => /^attempt_local\d+_0001_(\w+)\./.exec(name)![1]) };
}

test.each([[[]], [["--inline"]]])("names a slow function by its TypeScript file and line %j", async (options) => {
  const { folder, stderr, profiles } = await profile(["slow"], ...options);
  expect(stderr).toMatch(/Profiled 2 attempts.* your code, .* howdah, .* garbage collection, .* I\/O\n/);
  expect(stderr).toMatch(/I\/O\n +\d+% +slowChecksum +slow lib\.ts:4\n/);
  const node = profiles[0].nodes.find(({ callFrame }) => callFrame.functionName === "slowChecksum");
  expect(node.callFrame).toMatchObject({ url: `file://${folder}/slow%20lib.ts`, lineNumber: 3 });
  expect(node.positionTicks.toSorted((a, b) => b.ticks - a.ticks)[0].line).toBe(6);
  const { byKind } = summarizeProfiles(profiles);
  expect(byKind.user).toBeGreaterThan(byKind.howdah);
});

test("counts waiting as I/O", async () => {
  const { byKind } = summarizeProfiles((await profile(["wait"])).profiles);
  expect(byKind.io).toBeGreaterThan(byKind.user + byKind.gc);
});

test("profiles the first three tasks of each kind, or those that are asked for", async () => {
  const inputs = ["a", "b", "c", "d", "e"];
  expect((await profile(inputs)).attempts).toEqual(["m_000000_0", "m_000001_0", "m_000002_0", "r_000000_0"]);
  const chosen = await profile(inputs, "-Dmapreduce.task.profile.maps=4-", "-Dmapreduce.task.profile.reduces=");
  expect(chosen.attempts).toEqual(["m_000004_0"]);
});

test("keeps the profile of an attempt that fails, and needs no history for the files", async () => {
  const { attempts } = await profile(["fail"], "-Dmapreduce.map.maxattempts=1", "-Dhowdah.history.enabled=false");
  expect(attempts).toEqual(["m_000000_0"]);
});
