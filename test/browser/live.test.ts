import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectText, region, useSite } from "./support.js";

const site = useSite();

/** The page of a new job with a map for each gate, none of which is open. */
async function watch(name: string, gates: string[]) {
  const inputs = gates.map((gate) => `${join(site.folder, gate)}\n`);
  const job = site.start("gated", inputs, { "mapreduce.job.name": name, "mapreduce.cluster.local.dir": site.folder });
  onTestFinished(() => void job.child.kill("SIGKILL"));
  const page = await site.open();
  await page.getByRole("link", { name }).click();
  await page.getByRole("application").locator("[data-tone=running]").waitFor();
  return { job, page, state: page.locator(".job-heading .badge") };
}

const openGate = (gate: string) => writeFileSync(join(site.folder, gate), "");

test("an empty list says how to fill it, and a job appears in it when it is run", async () => {
  const page = await site.open();
  await expectText(region(page, "Jobs")).toContain(`There are no jobs in ${site.store.folder} yet`);
  await site.run("visits", ["user1\n"]);
  await expectText(page.locator("tbody")).toMatch(/^visits per user job_local\w+ Succeeded/);
});

test("a job's page and its logs follow it to its end", async () => {
  const { job, page, state } = await watch("two gates", ["a", "b"]);
  await expectText(state).toBe("Running");
  await expectText(page.locator("main")).toContain("at the gate");
  await expectText(region(page, "Summary")).toContain("Maps 0 / 2");
  const logs = await site.open(`${page.url()}/logs`);
  await logs.getByLabel("Attempt").selectOption({ label: "map 1" });
  await expectText(logs.locator("pre")).toBe("waiting");

  openGate("a");
  await expectText(region(page, "Summary")).toContain("Maps 1 / 2");
  await expectText(region(page, "Timeline").locator(".legend")).toBe("Map Running");

  openGate("b");
  await expectText(state).toBe("Succeeded");
  await expectText(region(page, "Timeline").locator(".legend")).toBe("Map Reduce");
  await expectText(logs.locator("pre")).toBe("waiting through");
  expect((await job.ended).status).toBe(0);
});

test("a job whose process dies turns from running to lost", async () => {
  const { job, page, state } = await watch("doomed", ["never"]);
  job.child.kill("SIGKILL");
  await expectText(state).toBe("Lost");
  await expectText(region(page, "Timeline").locator(".legend")).toBe("Killed or lost");
});
