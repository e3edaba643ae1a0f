// Counts words, then passes the counts through `chain.steps` further jobs: what one more step costs.
import {
  Configured,
  type ControlledJob,
  defineJob,
  JobControl,
  sequenceFileInput,
  sequenceFileOutput,
  sum,
  t,
} from "howdah";

const counts = { key: t.text, value: t.long };

const count = defineJob({
  ...counts,
  output: sequenceFileOutput(),
  mapper(offset, line, context) {
    for (const word of line.split(" ")) context.write(word, 1);
  },
  reducer: sum,
});
const step = defineJob({ ...counts, input: sequenceFileInput(counts), output: sequenceFileOutput(), reducer: sum });
const report = defineJob({ ...counts, input: sequenceFileInput(counts) });

export default class Chain extends Configured {
  async run([input, output]: string[]): Promise<number> {
    const conf = this.getConf();
    const succeeded = await JobControl.run(conf, (control) => {
      let latest: ControlledJob<typeof count | typeof step> = control.addJob(count).addInputPath(input!);
      for (let i = conf.getInt("chain.steps", 0); i > 0; i--) latest = control.addJob(step).addInput(latest);
      control.addJob(report).addInput(latest).setOutputPath(output!);
    });
    return succeeded ? 0 : 1;
  }
}
