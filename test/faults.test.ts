// A few seeds of the fault suite, and the moments that matter most. `npm run soak` runs 1,000 seeds.
import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cleanRun, rival, trialOf } from "./faults/faults.js";
import { command, type Fault, Sandbox } from "./faults/sandbox.js";
import { runTrial } from "./faults/trial.js";

const PENDING = ".out.job_local_";
const SECOND_RENAME = `rename ${PENDING}/new`;
// On newer Nodes rmSync is one native call, so a fault can strike only before it.
const CLEAN_UP = Number.parseInt(process.versions.node, 10) < 23 ? `rmdir ${PENDING}/old` : `rm ${PENDING}`;

function sandboxWithOutput() {
  const sandbox = new Sandbox(true);
  onTestFinished(() => sandbox.remove());
  return sandbox;
}

test.each([1, 4, 7, 8, 9, 13, 14, 15])("seed %i ends in the right output or a clear error", (seed) => {
  runTrial(trialOf(seed));
});

test("the trials' jobs merge in several passes, and share a reducer", () => {
  const count = (job: string, site: RegExp) => cleanRun(job).calls.filter((call) => site.test(call.site)).length;
  expect(count("sorted", /^create .*_r__\/run$/)).toBeGreaterThan(4);
  expect(count("shared", /^create \.out.*\/part-r$/)).toBeGreaterThan(1);
});

test.each<[string, Omit<Fault, "skip">, RegExp]>([
  ["a crash between the two renames", { kind: "SIGKILL", site: SECOND_RENAME }, /put the earlier output back/],
  ["a crash in a half-made pending folder", { kind: "SIGKILL", site: `mkdir ${PENDING}/old` }, /died, with nothing/],
  ["a crash during clean-up", { kind: "SIGKILL", site: CLEAN_UP }, /after the commit/],
  ["a failed rename", { kind: "I/O error", site: SECOND_RENAME }, /clear error/],
  ["a failed restore", { kind: "I/O error", site: SECOND_RENAME, lasts: "" }, /put the earlier output back/],
  ["a failed sync", { kind: "I/O error", site: `sync ${PENDING}/new/part-r` }, /clear error/],
  ["history that cannot be written", { kind: "full disk", site: "mkdir state/howdah/history/T" }, /^right output/],
  ["a rival between the two renames", rival("combined", false, SECOND_RENAME), /won whole/],
])("--overwrite survives %s", (_name, fault, ending) => {
  expect(runTrial({ job: "combined", overwrite: true, faults: [{ ...fault, skip: 0 }] })).toMatchObject({
    struck: [fault.kind],
    ending: expect.stringMatching(ending),
  });
});

test("of two jobs that race for a new folder, the later one fails", () => {
  const { stderr } = runTrial({ job: "combined", overwrite: false, faults: [rival("combined", false, SECOND_RENAME)] });
  expect(stderr).toMatch(/appeared while the job ran/);
});

test("every file and folder is synced before the commit", () => {
  const { calls, output } = cleanRun("named");
  const sites = calls.map(({ site }) => site);
  const synced = new Set(sites.slice(0, sites.indexOf(SECOND_RENAME)).filter((site) => site.startsWith("sync ")));
  const expected = ["", ...Object.keys(output!).map((name) => `/${name.replace(/[-\d]*\d/g, "")}`)];
  expect(synced).toEqual(
    new Set(expected.flatMap((name) => (name === "/_SUCCESS" ? [] : `sync ${PENDING}/new${name}`))),
  );
});

test("a crash leaves private scratch files, and an earlier output that is kept even if its place is taken", () => {
  const sandbox = sandboxWithOutput();
  const earlier = sandbox.contents();
  sandbox.run(command("combined", "--overwrite"), [{ kind: "SIGKILL", site: SECOND_RENAME, skip: 0 }]);
  const [pending, scratch] = sandbox.leftovers();
  expect(statSync(join(sandbox.root, "tmp", scratch!)).mode & 0o777).toBe(0o700);
  mkdirSync(join(sandbox.root, "out"));
  const { stderr } = sandbox.run(command("combined", "--overwrite", "-Dmapreduce.cluster.local.dir=."));
  expect(stderr).toMatch(/The earlier output .* is safe in/);
  expect(sandbox.contents(`${pending}/old/out`)).toEqual(earlier);
});

test.each([
  ["the pending folder is removed", "rm -r .out.*", /was removed while the job wrote/],
  ["other files take the output's place", "rm out/* && touch out/notes", /not the output of a job/],
])("nothing is published if %s meanwhile", (_name, script, message) => {
  const sandbox = sandboxWithOutput();
  const args = ["-e", `child_process.execSync(${JSON.stringify(script)})`];
  const meddler = { kind: "rival", site: `mkdir ${PENDING}/attempts/attempt_local__r__`, skip: 0, args };
  const run = sandbox.run(command("combined", "--overwrite"), [meddler]);
  expect(run).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(sandbox.contents()).not.toMatchObject({ "part-r-00000": cleanRun("combined").output!["part-r-00000"] });
});
