// Ranks pages by their links (from<TAB>to), in a loop that stops on a counter: pagerank IN OUT

import type { ControlledJob, Infer } from "howdah";
import { Configured, type Context, defineJob, Job, JobControl, sequenceFileInput, sequenceFileOutput, t } from "howdah";

const DAMPING = 0.85;
/** Counters hold whole numbers, so ranks are counted in millionths. */
const MILLION = 1e6;

/** Ranks average 1. */
const page = t.struct({ rank: t.double, links: t.array(t.text) });
type Page = Infer<typeof page>;
const pages = sequenceFileInput({ key: t.text, value: page });

function writePage(name: string, { rank, links }: Page, context: Context<string, Page>): void {
  if (links.length === 0) context.counter("pagerank", "stranded").increment(Math.round(rank * MILLION));
  context.write(name, { rank, links });
}

const load = defineJob({
  name: "PageRank: load",
  key: t.text,
  value: t.text,
  outputValue: page,
  output: sequenceFileOutput(),
  mapper(_offset, line, context) {
    if (!line) return;
    const [from, to] = line.split("\t");
    if (!from || !to) throw new Error("A line must be from<TAB>to");
    context.write(from, to);
    context.write(to, ""); // It is a page even if it has no links.
  },
  reducer(name, targets, context) {
    context.counter("pagerank", "pages").increment();
    writePage(name, { rank: 1, links: [...new Set(targets)].filter(Boolean) }, context);
  },
});

const step = defineJob({
  name: "PageRank: step",
  input: pages,
  key: t.text,
  value: t.struct({ share: t.double, oldRank: t.double, links: t.array(t.text) }),
  outputValue: page,
  output: sequenceFileOutput(),
  mapper(name, { rank, links }, context) {
    context.write(name, { share: 0, oldRank: rank, links });
    for (const link of links) context.write(link, { share: rank / links.length, oldRank: 0, links: [] });
  },
  reducer(name, messages, context) {
    let received = context.conf.getDouble("pagerank.stranded.share", 0);
    let old: Page = { rank: 0, links: [] };
    for (const { share, oldRank, links } of messages) {
      received += share;
      if (oldRank > 0) old = { rank: oldRank, links };
    }
    const rank = 1 - DAMPING + DAMPING * received;
    if (Math.abs(rank / old.rank - 1) > 1e-4) context.counter("pagerank", "moving").increment();
    writePage(name, { rank, links: old.links }, context);
  },
});

const report = defineJob({
  name: "PageRank: report",
  input: pages,
  key: t.tuple(t.desc(t.double), t.text),
  value: t.null,
  mapper: (name, { rank }, context) => context.write([rank, name], null),
  totalOrder: true,
});

export default class PageRank extends Configured {
  async run([input, output]: string[]): Promise<number> {
    if (!input || !output) {
      console.error("Usage: howdah example pagerank IN OUT");
      return 2;
    }
    // Refuses an output folder that exists now, rather than after the loop.
    await new Job(load, this.getConf()).addInputPaths(input).setOutputPath(output).dryRun();
    const succeeded = await JobControl.run(this.getConf(), async (control) => {
      let latest: ControlledJob<typeof load | typeof step> = control.addJob(load).addInputPaths(input);
      const count = (name: string): number => latest.getCounters().get("pagerank", name);
      await control.waitForCompletion();
      const pageCount = Math.max(count("pages"), 1);
      do {
        // The rank of pages with no links goes to all pages alike.
        const share = count("stranded") / MILLION / pageCount;
        latest = control.addJob(step).addInput(latest);
        latest.getConfiguration().set("pagerank.stranded.share", String(share));
        await control.waitForCompletion();
      } while (count("moving") > 0);
      control.addJob(report).addInput(latest).setOutputPath(output);
    });
    return succeeded ? 0 : 1;
  }
}
