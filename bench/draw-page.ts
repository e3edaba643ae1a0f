// The command of suites/ui.ts: opens one page of a fresh `howdah ui`, and times that without the browser's own start.
import { writeFileSync } from "node:fs";
import { launchChromium, startUi } from "../scripts/browser.js";

const [history, link, drawn, checked, output] = process.argv.slice(2);
/** Playwright's own waiting looks only every half second. A timer set in a frame's callback runs after its paint. */
const PAINTED = `new Promise(function look(done) {
  requestAnimationFrame(() => (document.querySelector(${JSON.stringify(drawn)}) ? setTimeout(done) : look(done)));
})`;

const browser = await launchChromium();
const ui = await startUi([`-Dmapreduce.jobhistory.done-dir=${history}`]);
try {
  const page = await browser.newPage({ locale: "en" });
  const start = performance.now();
  await page.goto(ui.url + link);
  await page.evaluate(PAINTED);
  writeFileSync("seconds", String((performance.now() - start) / 1000));
  writeFileSync(output!, `${await page.locator(checked!).first().innerText()}\n`);
} finally {
  await Promise.all([browser.close(), ui.stop()]);
}
