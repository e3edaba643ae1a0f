import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { clusterJhist } from "../support/jhist.js";
import { expectText, region, skewedVisits, useSite } from "./support.js";

const site = useSite();
const MARKUP = `"'></title><img src=x onerror=alert(1)><script>alert(2)</script><b class=injected>&lt;`;
const NAME = `${MARKUP}${"W".repeat(300)}`;
const jobs = { skewed: "", failed: "" };

beforeAll(async () => {
  const conf = { "mapreduce.job.name": NAME, "mapreduce.job.reduces": 2, "mapreduce.task.profile": "true" };
  jobs.skewed = await site.run("visits", skewedVisits(MARKUP), { ...conf, group: MARKUP, spin: 30 });
  jobs.failed = await site.run("prices", [`${MARKUP}\n`], { "mapreduce.map.maxattempts": 1 });
});

/** Each view, and the element in which it must show the markup. */
const VIEWS = {
  "the list": () => ["", "tbody"],
  "a title": () => [`#/jobs/${jobs.skewed}`, "h1"],
  "a hot key": () => [`#/jobs/${jobs.skewed}`, "[aria-label=Reducers]"],
  "a counter": () => [`#/jobs/${jobs.skewed}/counters`, ".columns td"],
  "a property": () => [`#/jobs/${jobs.skewed}/configuration`, "tbody"],
  "a log": () => [`#/jobs/${jobs.skewed}/logs`, "pre"],
  "an attempt": () => [
    `#/jobs/${jobs.skewed}/attempts/${jobs.skewed.replace("job", "attempt")}_r_000000_0`,
    ".facts.rows",
  ],
  "a failure": () => [`#/jobs/${jobs.failed}`, ".failure h2"],
  "a link's ID": () => [`#/jobs/${jobs.skewed}/attempts/${encodeURIComponent(MARKUP)}`, "[role=alert]"],
};

test.for(Object.keys(VIEWS))("markup in %s stays text, and long text fits a phone", async (view) => {
  const [link, selector] = VIEWS[view]();
  const page = await site.open(link);
  // Long keys are recorded cut short.
  await expectText(page.locator(selector)).toContain(MARKUP.slice(0, 60));
  expect(await page.locator("main :is(img, script, .injected)").count()).toBe(0);
  await page.setViewportSize({ width: 360, height: 700 });
  const overflows = (elements) => elements.filter((each) => each.scrollWidth > each.clientWidth).length;
  await expect.poll(() => page.locator("html, .scroller").evaluateAll(overflows)).toBe(0);
});

test("a whole log, opened by itself, stays text", async () => {
  const page = await site.open(`#/jobs/${jobs.failed}/logs`);
  await page.getByRole("link", { name: "Open the whole log" }).click();
  await expectText(page.locator("body")).toBe(`reading ${MARKUP}`);
});

test("a counter past 2^53 keeps every digit", async () => {
  writeFileSync(join(site.store.folder, "big.jhist"), clusterJhist({ big: 2n ** 60n + 1n }));
  const page = await site.open("#/jobs/big.jhist/counters");
  await expectText(region(page, "mine")).toContain("2,305,843,009,213,693,954");
});

test("a cut-off history is shown as far as it goes", async () => {
  const { jhist } = site.store.folderOf(jobs.skewed);
  const whole = readFileSync(jhist, "utf8");
  writeFileSync(jhist, whole.slice(0, whole.lastIndexOf('"REDUCE_ATTEMPT_FINISHED"')));
  const page = await site.open(`#/jobs/${jobs.skewed}`);
  await expectText(page.getByRole("alert")).toMatch(/cut off in line \d+\. What came before is shown\./);
  await expectText(region(page, "Timeline").locator(".legend")).toBe("Map Reduce Killed or lost");
});

test("a damaged profile is left out, and a file of the wrong shape spoils only its own tab", async () => {
  const { profiles } = site.store.folderOf(jobs.skewed);
  writeFileSync(join(profiles, `${site.store.load(jobs.skewed).profiles[0]}.cpuprofile`), '{"nodes":[');
  const page = await site.open(`#/jobs/${jobs.skewed}/profile`);
  await expectText(region(page, "Flame graph")).toMatch(/The profile of map 0 is damaged.* Your code \d+%/);

  writeFileSync(site.store.folderOf(jobs.failed).details, `{"id":"${jobs.failed}","failure":{}}\n`);
  await page.goto(page.url().replace(/#.*/, `#/jobs/${jobs.failed}`));
  await expectText(page.getByRole("alert")).toContain("This part of the job's history cannot be shown");
  await page.getByRole("link", { name: "Logs" }).click();
  await expectText(page.locator("pre")).toContain("reading");
});
