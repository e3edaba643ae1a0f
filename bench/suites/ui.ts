// How quickly the pages of `howdah ui` draw a large history, in Chromium.
import { join } from "node:path";
import { formatCount } from "../../src/base/display.js";
import type { Dataset } from "../data/dataset.js";
import { HISTORY, jobCount, manyJobs, manyTasks, recordedJobId, taskCount } from "../data/history.js";
import { howdahCommand } from "../engines/howdah.js";
import { benchPath } from "../machine.js";
import type { Contender, Suite } from "../row.js";

export const ui: Suite = {
  name: "ui",
  title: "The pages of `howdah ui`, from asking for one until it is painted",
  rows: [
    {
      name: "ui-job",
      title: "A job of 20,000 tasks, with its timeline (wanted: under 2 s)",
      contenders: [page(manyTasks, `#/jobs/${recordedJobId(1)}`, ".timeline path[data-tone]", ".tabs .count")],
      floors: {},
      expected: (scale) => `${formatCount(taskCount(scale))}\n`,
    },
    {
      name: "ui-list",
      title: "The list, with 10,000 jobs",
      contenders: [page(manyJobs, "#/", "tbody tr", ".chips .count")],
      floors: {},
      expected: (scale) => `${formatCount(jobCount(scale))}\n`,
    },
  ],
};

/** The page is drawn once the selector `drawn` matches. The output is the text of `checked`. */
function page(history: Dataset, link: string, drawn: string, checked: string): Contender {
  const script = [process.execPath, "--import", import.meta.resolve("tsx"), benchPath("draw-page.ts")];
  return {
    ...howdahCommand([history], () => []),
    command: async ({ inputs, output }) => [...script, join(inputs[0]!, HISTORY), link, drawn, checked, output],
    secondsFile: "seconds",
  };
}
