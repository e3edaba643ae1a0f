// `howdah streaming`: its help. Commander cannot parse Hadoop's flags, so streaming-run.ts does.
import type { Command } from "commander";
import type { Configuration } from "../conf/configuration.js";

const FLAGS_HELP = `
Streaming options:
  -input <path>           an input file, folder or glob; may be repeated
  -output <folder>        the output folder
  -mapper <command>       reads lines, and prints key<TAB>value lines
  -combiner <command>     a reducer that runs on each map's output
  -reducer <command>      reads those lines sorted by key; NONE for a job with no reducers
  -numReduceTasks <n>     the number of reducers
  -file <path>            put a file in the commands' working folder; may be repeated
  -cmdenv <name=value>    set a variable for the commands; may be repeated
  -partitioner <class>    KeyFieldBasedPartitioner
  -inputformat <class>    TextInputFormat, KeyValueTextInputFormat or NLineInputFormat
  --overwrite             replace an earlier job's output once this job has succeeded`;

export function addStreamingCommand(program: Command, conf: Configuration): void {
  const command = program
    .command("streaming")
    .description("run any programs as mapper and reducer, with Hadoop Streaming's command line")
    .usage("-input IN -output OUT -mapper COMMAND [-reducer COMMAND] [options]")
    .argument("[args...]")
    .allowUnknownOption()
    .addHelpText("after", FLAGS_HELP)
    .action(async (args: string[]) => {
      if (args.includes("-help") || args.includes("-info")) command.help();
      const { runStreaming } = await import("./streaming-run.js");
      process.exitCode = await runStreaming(args, conf);
    });
}
