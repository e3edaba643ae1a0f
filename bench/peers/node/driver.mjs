// Runs a job through the library, as a plain Node program would: node driver.mjs MODULE#EXPORT [-D ...] IN OUT
import { GenericOptionsParser, Job } from "howdah";

const parser = new GenericOptionsParser(process.argv.slice(2));
const [target, input, output] = parser.remainingArgs;
const [module, name = "default"] = target.split("#");
const job = new Job((await import(module))[name], parser.getConfiguration());
process.exitCode = (await job.addInputPath(input).setOutputPath(output).waitForCompletion(true)) ? 0 : 1;
