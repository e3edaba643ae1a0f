// Word count as Hadoop's tutorial writes it: mapper and reducer classes, and a driver.
//   howdah example wordcount-driver -D mapreduce.job.reduces=2 books/ out/
import { Configured, type Context, defineJob, GenericOptionsParser, Job, Mapper, Reducer, type Tool, t } from "howdah";

class TokenizerMapper extends Mapper<number, string, string, number> {
  map(_offset: number, line: string, context: Context<string, number>): void {
    for (const word of line.split(/[ \t\n\r\f]+/)) if (word) context.write(word, 1);
  }
}

class IntSumReducer extends Reducer<string, number> {
  reduce(word: string, counts: Iterable<number>, context: Context<string, number>): void {
    let total = 0;
    for (const count of counts) total += count;
    context.write(word, total);
  }
}

export const wordCount = defineJob({
  name: "word count",
  key: t.text,
  value: t.int,
  mapper: TokenizerMapper,
  combiner: IntSumReducer,
  reducer: IntSumReducer,
});

export default class WordCount extends Configured implements Tool {
  async run(args: string[]): Promise<number> {
    // ToolRunner has done this already. With it, a program can also call `run` itself.
    const paths = new GenericOptionsParser(this.getConf(), args).getRemainingArgs();
    if (paths.length < 2) {
      console.error("Usage: wordcount-driver IN... OUT");
      return 2;
    }
    const job = new Job(wordCount, this.getConf());
    for (const path of paths.slice(0, -1)) job.addInputPath(path);
    job.setOutputPath(paths.at(-1)!);
    return (await job.waitForCompletion(true)) ? 0 : 1;
  }
}
