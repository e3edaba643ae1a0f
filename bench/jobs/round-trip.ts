// Writes lines in the format that the properties choose, then reads them back and counts the lines of each length.
import {
  Configured,
  type Context,
  defineJob,
  Job,
  sequenceFileInput,
  sequenceFileOutput,
  sum,
  type Tool,
  t,
} from "howdah";

const copy = {
  key: t.null,
  value: t.text,
  mapper(_offset: number, line: string, context: Context<null, string>): void {
    context.write(null, line);
  },
};
export const writeText = defineJob(copy);
export const writeSequence = defineJob({ ...copy, output: sequenceFileOutput() });

const count = {
  key: t.int,
  value: t.long,
  mapper(_key: unknown, line: string, context: Context<number, number>): void {
    context.write(line.length, 1);
  },
  combiner: sum,
  reducer: sum,
};
export const readText = defineJob(count);
export const readSequence = defineJob({ ...count, input: sequenceFileInput({ value: t.text }) });

export default class RoundTrip extends Configured implements Tool {
  async run([input, output]: string[]): Promise<number> {
    const sequence = this.getConf().getBoolean("roundtrip.sequence", false);
    const write = new Job(sequence ? writeSequence : writeText, this.getConf());
    write.setNumReduceTasks(0);
    write.addInputPath(input!);
    write.setOutputPath("written");
    const read = new Job(sequence ? readSequence : readText, this.getConf());
    read.getConfiguration().set("mapreduce.output.fileoutputformat.compress", "false");
    read.addInputPath("written");
    read.setOutputPath(output!);
    return (await write.waitForCompletion()) && (await read.waitForCompletion()) ? 0 : 1;
  }
}
