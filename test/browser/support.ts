// One history folder, `howdah ui` and Chromium for a test file, and pages that fail their test if they misbehave.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium, type RunningUi, startUi } from "../../scripts/browser.js";
import { HistoryStore } from "../../src/history/store.js";
import { startHowdah } from "../support/cli.js";

const JOBS = fileURLToPath(new URL("jobs.ts", import.meta.url));

export function useSite() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "howdah-test-")));
  const store = new HistoryStore(join(folder, "history"));
  const historyOption = `-Dmapreduce.jobhistory.done-dir=${store.folder}`;
  let ui: RunningUi;
  let browser: Browser;

  beforeAll(async () => {
    ui = await startUi([historyOption]);
    browser = await launchChromium();
  });
  afterAll(async () => {
    await Promise.all([ui?.stop(), browser?.close()]);
    rmSync(folder, { recursive: true, force: true });
  });

  /** Starts a job of jobs.ts, with a map for each of `inputs`. */
  function start(job: string, inputs: string[], conf: Record<string, string | number> = {}, ...args: string[]) {
    const cwd = mkdtempSync(join(folder, "job-"));
    mkdirSync(join(cwd, "in"));
    for (const [i, text] of inputs.entries()) writeFileSync(join(cwd, "in", `${i}.txt`), text);
    const settings = Object.entries({ "howdah.local.workers": 2, "howdah.input.pack": "false", ...conf });
    const options = [historyOption, ...settings.map(([name, value]) => `-D${name}=${value}`)];
    return startHowdah(cwd, ["run", `${JOBS}#${job}`, ...args, ...options, "in", "out"]);
  }

  /** Gives the job's ID once it has ended. */
  async function run(...args: Parameters<typeof start>) {
    const before = new Set(store.list().map(({ jobId }) => jobId));
    const { stderr } = await start(...args).ended;
    const job = store.list().find(({ jobId }) => !before.has(jobId));
    if (!job) throw new Error(stderr);
    return job.jobId;
  }

  /** In a browser session of its own, as someone who was sent the link would open it. */
  async function open(link = "", options: BrowserContextOptions = {}) {
    const context = await browser.newContext({ locale: "en-GB", viewport: { width: 1200, height: 900 }, ...options });
    const page = await context.newPage();
    const faults: string[] = [];
    context.on("request", (request) => request.url().startsWith(ui.url) || faults.push(`fetched ${request.url()}`));
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("dialog", (dialog) => faults.push(`opened a dialog: ${dialog.message()}`));
    page.on("console", (line) => line.text().startsWith("Failed to load resource") || faults.push(line.text()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(new URL(link, ui.url).href);
    return page;
  }

  /** Stops the server, and starts it again on the same port after `meanwhile`. */
  async function restart(meanwhile: () => Promise<unknown>) {
    await ui.stop();
    await meanwhile();
    ui = await startUi([historyOption, "--port", new URL(ui.url).port]);
  }

  return { folder, store, start, run, open, restart };
}

export function region(page: Page, name: string) {
  return page.getByRole("region", { name, exact: true });
}

/** Waits until the text of `locator` satisfies the matcher that follows. Runs of white space are one space. */
export function expectText(locator: Locator) {
  return expect.poll(async () => (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " ").trim());
}

/** Waits likewise for one column of a table, counted from 1. */
export function expectColumn(within: Page | Locator, column: number, inner = "") {
  return expect.poll(() => within.locator(`tbody td:nth-child(${column}) ${inner}`).allInnerTexts());
}

/** 6,000 visits by `hotKey`, and one each by 300 users. */
export function skewedVisits(hotKey: string) {
  const users = Array.from({ length: 300 }, (_, i) => `user${i}\n`).join("");
  return [`${hotKey}\n`.repeat(3000), `${hotKey}\n`.repeat(3000), users];
}
