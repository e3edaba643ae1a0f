// Counts what a regular expression matches, most frequent first: grep IN OUT REGEX [GROUP]

import type { Context } from "howdah";
import { Configured, defineJob, JobControl, Mapper, sequenceFileInput, sequenceFileOutput, sum, t } from "howdah";

class Matches extends Mapper<number, string, string, number> {
  private pattern!: RegExp;
  private group = 0;

  // Closures do not travel to tasks, so the driver's arguments come through the configuration.
  override setup({ conf }: Context<string, number>): void {
    this.pattern = new RegExp(decodeURIComponent(conf.get("grep.pattern", "")), "g");
    this.group = conf.getInt("grep.group", 0);
  }

  map(_offset: number, line: string, context: Context<string, number>): void {
    for (const match of line.matchAll(this.pattern)) {
      const text = match[this.group];
      if (text) context.write(text, 1);
    }
  }
}

const counts = { key: t.text, value: t.long };

const search = defineJob({
  name: "grep: search",
  ...counts,
  mapper: Matches,
  combiner: sum,
  reducer: sum,
  output: sequenceFileOutput(),
});

const rank = defineJob({
  name: "grep: rank",
  input: sequenceFileInput(counts),
  key: t.tuple(t.desc(t.long), t.text),
  value: t.null,
  mapper: (text, count, context) => context.write([count, text], null),
  totalOrder: true,
});

export default class Grep extends Configured {
  async run([input, output, pattern, group = "0"]: string[]): Promise<number> {
    if (!input || !output || !pattern) {
      console.error("Usage: howdah example grep IN OUT REGEX [GROUP]");
      return 2;
    }
    const conf = this.getConf();
    // Encoded, because a configuration would expand ${...}.
    conf.set("grep.pattern", encodeURIComponent(new RegExp(pattern).source));
    conf.set("grep.group", group);
    const succeeded = await JobControl.run(conf, (control) => {
      const found = control.addJob(search).addInputPaths(input);
      control.addJob(rank).addInput(found).setOutputPath(output);
    });
    return succeeded ? 0 : 1;
  }
}
