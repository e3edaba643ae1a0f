import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { formatBytes } from "../../src/base/display.js";
import { expectColumn, expectText, region, skewedVisits, useSite } from "./support.js";

const site = useSite();
const source = readFileSync(new URL("jobs.ts", import.meta.url), "utf8").split("\n");
const placeOf = (code) => `jobs.ts:${source.findIndex((line) => line.includes(code)) + 1}`;
let jobId;
let link;

beforeAll(async () => {
  const siteFile = join(site.folder, "team-site.xml");
  writeFileSync(siteFile, "<configuration><property><name>team</name><value>growth</value></property></configuration>");
  const conf = {
    "howdah.local.workers": 3,
    "mapreduce.job.reduces": 3,
    "mapreduce.task.profile": "true",
    "howdah.advice.min.time": 0,
    "db.password": "hunter2",
    spin: 200,
  };
  jobId = await site.run("visits", skewedVisits("anonymous"), conf, "-conf", siteFile);
  link = `#/jobs/${jobId}`;
});

test("the overview has the totals, the advice, and each reducer's share", async () => {
  const page = await site.open(link);
  await expectText(region(page, "Summary")).toMatch(/Maps 3 100% Reduces 3 100% Read [\d.]+ KB 6,300 records/);
  const { advice, tasks } = site.store.load(jobId);
  await expectText(region(page, "Advice")).toContain("Its hot keys: 'anonymous' (6,000 records)");
  for (const { finding, evidence, cure } of advice) {
    await expectText(region(page, "Advice")).toContain(`${finding} ${evidence} ${cure.replaceAll("`", "")}`);
  }

  const reducers = region(page, "Reducers");
  await expectColumn(reducers, 2).toEqual(["6,100", "100", "100"]);
  const bytes = tasks.at(-2).attempts[0].counters["org.apache.hadoop.mapreduce.TaskCounter"].REDUCE_SHUFFLE_BYTES;
  await expectColumn(reducers, 3).toContain(formatBytes(bytes));
  await expectText(reducers.locator("tbody tr").first()).toContain("anonymous 98%");
  const widths = await reducers
    .locator("td:nth-child(2) .meter > *")
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  expect(widths[1] / widths[0]).toBeCloseTo(100 / 6100, 2);
});

describe("the timeline", () => {
  /** Where the middle of map 0 should be drawn, going by its recorded times. */
  async function placeOfFirstMap(page) {
    const { startTime, finishTime, tasks } = site.store.load(jobId);
    const attempt = tasks[0].attempts[0];
    const chart = page.getByRole("application");
    await chart.locator("[data-tone=map]").waitFor();
    await chart.scrollIntoViewIfNeeded();
    const lane = await page.getByRole("list", { name: "Workers" }).getByText(attempt.worker).boundingBox();
    const box = await chart.boundingBox();
    const share = ((attempt.startTime + attempt.finishTime) / 2 - startTime) / (finishTime - startTime);
    return { x: box.x + share * box.width, y: lane.y + lane.height / 2 };
  }

  test("draws an attempt in its worker's lane at its time, and a click opens it", async () => {
    const page = await site.open(link);
    const { x, y } = await placeOfFirstMap(page);
    expect(await page.evaluate(([x, y]) => document.elementFromPoint(x, y).dataset.tone, [x, y])).toBe("map");
    await page.mouse.move(x, y);
    await expectText(region(page, "Timeline").getByRole("status")).toMatch(/^map 0 · Succeeded .* 3,000 records/);
    await page.mouse.click(x, y);
    await expectText(region(page, "map 0")).toMatch(/Input 29.3 KB, from .*0\.txt/);
    await expectText(region(page, "Log")).toContain("first line: anonymous");
    await expectText(region(page, "Visits")).toBe("Visits anonymous 3,000");
  });

  test("zooms to a dragged stretch, which the link keeps", async () => {
    const page = await site.open(link);
    const { x, y } = await placeOfFirstMap(page);
    await page.mouse.move(x - 5, y);
    await page.mouse.down();
    await page.mouse.move(x + 5, y);
    await page.mouse.up();
    await page.waitForURL(/zoom=/);

    const shared = await site.open(page.url());
    const reduces = shared.getByRole("application").locator("[data-tone=reduce]");
    await shared.getByRole("application").locator("[data-tone=map]").waitFor();
    expect(await reduces.count()).toBe(0);
    await shared.getByRole("button", { name: "Reset zoom" }).click();
    await reduces.waitFor({ state: "attached" });
  });

  test("works by keyboard", async () => {
    const page = await site.open(link);
    const pointedAt = region(page, "Timeline").getByRole("status");
    await page.getByRole("application").waitFor();
    await page.getByRole("link", { name: "Profile" }).focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowRight");
    await expectText(pointedAt).toMatch(/^map \d · Succeeded · worker 1/);
    await page.keyboard.press("ArrowDown");
    await expectText(pointedAt).toContain("worker 2");
    await page.keyboard.press("+");
    await page.getByRole("button", { name: "Reset zoom" }).waitFor();
    const name = await pointedAt.locator("strong").innerText();
    await page.keyboard.press("Enter");
    await expectText(region(page, name)).toContain("Succeeded");
  });
});

test("attempts are searched and sorted", async () => {
  const page = await site.open(`${link}/attempts`);
  await expectColumn(page, 1).toEqual(["map 0", "map 1", "map 2", "reduce 0", "reduce 1", "reduce 2"]);
  await page.getByRole("searchbox").fill("map");
  await page.getByRole("button", { name: "Records read" }).click();
  await expectColumn(page, 6).toEqual(["3,000", "3,000", "300"]);
  await page.getByRole("button", { name: "Records read" }).click();
  await expectColumn(page, 1).toEqual(["map 2", "map 0", "map 1"]);
});

test("the job's own counters come first, and counters can be searched", async () => {
  const page = await site.open(link);
  await page.getByRole("link", { name: "Counters" }).click();
  await expectText(page.getByRole("region").first()).toMatch(/^Visits (?=.*anonymous 6,000)(?=.*known 300)/);
  await page.getByRole("searchbox").fill("input_groups");
  await expectText(page.getByRole("region")).toBe("TaskCounter REDUCE_INPUT_GROUPS 301");
});

test("the configuration gives each property's source, and no secret", async () => {
  const page = await site.open(`${link}/configuration`);
  const row = (name) => page.getByRole("row").filter({ has: page.getByRole("cell", { name, exact: true }) });
  await expectText(row("team")).toMatch(/^team growth .*team-site\.xml/);
  await expectText(row("mapreduce.job.reduces")).toBe("mapreduce.job.reduces 3 -D");
  await expectText(row("db.password")).toContain("<redacted>");
  expect(await page.content()).not.toContain("hunter2");
});

test("the flame graph names the slow function, zooms by keyboard, and its link keeps the zoom", async () => {
  const page = await site.open(`${link}/profile`);
  await expectText(region(page, "Hottest functions")).toContain(placeOf("function slowChecksum"));
  await page.getByLabel("Attempt").selectOption({ label: "map 0" });
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download .cpuprofile" }).click();
  const attemptId = site.store.load(jobId).profiles[0];
  expect(readFileSync(await (await download).path(), "utf8")).toBe(site.store.profile(jobId, attemptId));

  const slow = (within) => within.getByRole("button", { name: "slowChecksum" }).first();
  const pointedAt = region(page, "Flame graph").getByRole("status");
  await slow(page).focus();
  await expectText(pointedAt).toContain(placeOf("function slowChecksum"));
  await page.keyboard.press("Enter");
  await page.waitForURL(/zoom=/);
  await page.keyboard.press("ArrowUp");
  await expectText(pointedAt).toMatch(/^(?!slowChecksum)/);

  const shared = await site.open(page.url());
  const widthOf = async (locator) => (await locator.boundingBox()).width;
  expect(await widthOf(slow(shared))).toBe(await widthOf(shared.getByRole("button", { name: "all", exact: true })));
  expect(await slow(shared).getAttribute("data-tone")).toBe("user");
});

test("a failed job shows the error, its line, the record and the log", async () => {
  const failed = await site.run("prices", ["12\nfree\n"], { "mapreduce.map.maxattempts": 2 });
  const page = await site.open(`#/jobs/${failed}`);
  const failure = region(page, "Failure");
  await expectText(failure).toMatch(/^RangeError: no price in free at parsePrice \(/);
  await expectText(failure).toContain(placeOf("throw new RangeError"));
  await expectText(failure).toMatch(
    /0\.txt, at offset 3 Record 'free' Attempt map 0, attempt 2 reading 12 reading free/,
  );
  await expectText(region(page, "Failed attempts")).toContain("no price in free 2 attempts");
  await page.getByRole("link", { name: "Logs" }).click();
  await page.getByLabel("Attempt").selectOption({ label: "map 0, attempt 2 (failed)" });
  await page.getByRole("link", { name: "Open the whole log" }).click();
  await expectText(page.locator("body")).toBe("reading 12 reading free");
});

test("a link to a job or an attempt that is not there says so", async () => {
  await expectText((await site.open("#/jobs/job_1_0404")).getByRole("alert")).toContain("'job_1_0404' is not in");
  await expectText((await site.open(`${link}/attempts/x%`)).getByRole("alert")).toContain("has no record of x%");
});

test("the colours follow the system's light or dark", async () => {
  const page = await site.open(link);
  const lightness = (property) =>
    page.evaluate((name) => Number(getComputedStyle(document.body)[name].match(/\d+/g)[1]), property);
  expect((await lightness("backgroundColor")) - (await lightness("color"))).toBeGreaterThan(180);
  await page.emulateMedia({ colorScheme: "dark" });
  expect((await lightness("color")) - (await lightness("backgroundColor"))).toBeGreaterThan(180);
});
