import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { CLUSTER_JOB, clusterJhist } from "../support/jhist.js";
import { expectColumn, expectText, region, useSite } from "./support.js";

const site = useSite();
const expectNames = (page) => expectColumn(page, 1, ".job-name > :first-child");

beforeAll(async () => {
  await site.run("visits", ["user1\n"]);
  await site.run("prices", ["free\n"], { "mapreduce.map.maxattempts": 1 });
  writeFileSync(join(site.store.folder, "notes.jhist"), "shopping list");
  writeFileSync(join(site.store.folder, `${CLUSTER_JOB}-sample.jhist`), clusterJhist());
});

test("an unreadable file is listed with the reason, and the others still load", async () => {
  const page = await site.open();
  await expectColumn(page, 2).toEqual(["Unreadable", "Failed", "Succeeded", "Succeeded"]);
  await expectText(page.locator("tbody tr").first()).toContain("notes.jhist is not a job history file.");
  await page.getByRole("link", { name: "sample" }).click();
  await expectText(page.locator("main")).toContain("YARN, queue default");
  await expectText(page.getByRole("list", { name: "Workers" })).toBe("node1");
});

test("search, filters and order combine, and the link keeps them", async () => {
  const page = await site.open();
  await page.getByRole("searchbox").fill("USER visits");
  await expectNames(page).toEqual(["visits per user"]);
  await page.getByRole("searchbox").fill("nothing of the kind");
  await expectText(region(page, "Jobs")).toContain("Nothing matches.");
  await page.getByRole("searchbox").fill("job_");
  await page.getByRole("button", { name: "Succeeded 2" }).click();
  await expectNames(page).toEqual(["visits per user", "sample"]);
  await page.getByRole("button", { name: "Job", exact: true }).click();
  await expectNames(page).toEqual(["sample", "visits per user"]);
  await page.getByLabel("Runner").selectOption("Local");
  await expectNames(page).toEqual(["visits per user"]);

  const shared = await site.open(page.url());
  await expectNames(shared).toEqual(["visits per user"]);
  expect(await shared.getByRole("searchbox").inputValue()).toBe("job_");
  await expectText(shared.getByRole("button", { pressed: true })).toBe("Succeeded 1");
});

test("a job is found and opened by keyboard, and Back returns to the search", async () => {
  const page = await site.open();
  await page.getByRole("searchbox").waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("price");
  await expectNames(page).toEqual(["total price"]);
  for (let i = 0; i < 20 && (await page.locator(":focus").innerText()) !== "total price"; i++) {
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await expectText(page.locator("h1:focus")).toBe("total price");
  expect(await page.title()).toBe("total price · howdah");
  await page.goBack();
  await expectNames(page).toEqual(["total price"]);
});

test("a long list is drawn a page at a time, and searched whole", async () => {
  for (let i = 0; i < 120; i++) {
    writeFileSync(join(site.store.folder, `job_1_${i}.jhist`), clusterJhist({ name: `nightly ${i}.`, start: i }));
  }
  const page = await site.open("#/?q=nightly");
  await expectText(page.getByRole("status")).toBe("1–50 of 120");
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByRole("button", { name: "Next" }).click();
  await expectText(page.getByRole("status")).toBe("101–120 of 120");
  await expectNames(page).toHaveLength(20);
  await page.getByRole("searchbox").fill("nightly 119.");
  await expectNames(page).toEqual(["nightly 119."]);
});

test("an open page says when the server has gone, and carries on when it is back", async () => {
  const page = await site.open("#/?q=price");
  await expectNames(page).toEqual(["total price"]);
  await site.restart(() => expectText(page.getByRole("alert")).toContain("The server does not answer."));
  await page.getByRole("alert").waitFor({ state: "detached" });
  await expectNames(page).toEqual(["total price"]);
});
