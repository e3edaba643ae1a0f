// The properties of Streaming.
import {
  booleanProperty,
  customProperty,
  intProperty,
  optionalStringProperty,
  type Property,
  stringProperty,
} from "../property.js";
import { expected } from "../values.js";

function command(name: string, flag: string): Property<string | undefined> {
  const parse = (text: string): string => new URLSearchParams(`=${text.replaceAll("&", "%26")}`).get("")!;
  return customProperty(name, undefined, `Streaming's \`${flag}\`, URL-encoded.`, { type: "text", parse });
}

function separator(name: string, meaning: string): Property<Buffer> {
  const parse = (text: string): Buffer => (text ? Buffer.from(text) : expected("at least one character"));
  return customProperty(name, "\t", meaning, { type: "text", parse });
}

export const streamingProperties = {
  mapper: command("stream.map.streamprocessor", "-mapper"),
  combiner: command("stream.combine.streamprocessor", "-combiner"),
  reducer: command("stream.reduce.streamprocessor", "-reducer"),
  inputFormat: optionalStringProperty("mapred.input.format.class", "Streaming's `-inputformat`."),
  outputFormat: optionalStringProperty("mapred.output.format.class", "Streaming's `-outputformat`."),
  partitioner: optionalStringProperty("mapred.partitioner.class", "Streaming's `-partitioner`."),
  comparator: optionalStringProperty(
    "mapreduce.job.output.key.comparator.class",
    "For Streaming: `KeyFieldBasedComparator`, or nothing to sort keys by their bytes.",
  ),
  comparatorOptions: stringProperty(
    "mapreduce.partition.keycomparator.options",
    "",
    "The fields that `KeyFieldBasedComparator` sorts by, such as `-k1,1 -k2,2nr`.",
  ),
  partitionerOptions: stringProperty(
    "mapreduce.partition.keypartitioner.options",
    "",
    "The fields that `KeyFieldBasedPartitioner` hashes, such as `-k1,2`.",
  ),
  partitionFields: intProperty(
    "num.key.fields.for.partition",
    undefined,
    "The older way to give `KeyFieldBasedPartitioner` the option `-k1,N`.",
    { min: 0 },
  ),
  keyFieldSeparator: separator("mapreduce.map.output.key.field.separator", "What separates the fields of `-k`."),
  ignoreKey: booleanProperty(
    "stream.map.input.ignoreKey",
    undefined,
    "Whether a Streaming mapper reads values without their keys. By default it does for `TextInputFormat` alone.",
  ),
  mapInputSeparator: separator("stream.map.input.field.separator", "Between the keys and values that a mapper reads."),
  mapOutputSeparator: separator("stream.map.output.field.separator", "Between the fields that a mapper prints."),
  mapKeyFields: intProperty("stream.num.map.output.key.fields", 1, "How many of those fields are the key.", { min: 1 }),
  reduceInputSeparator: separator(
    "stream.reduce.input.field.separator",
    "Between the keys and values that a reducer or combiner reads.",
  ),
  reduceOutputSeparator: separator(
    "stream.reduce.output.field.separator",
    "Between the fields that a reducer or combiner prints.",
  ),
  reduceKeyFields: intProperty("stream.num.reduce.output.key.fields", 1, "How many of those fields are the key.", {
    min: 1,
  }),
  exitIsFailure: booleanProperty(
    "stream.non.zero.exit.is.failure",
    true,
    "Whether a command that exits with a status other than 0 fails its attempt.",
  ),
  linesBeforeStopping: intProperty(
    "stream.minRecWrittenToEnableSkip_",
    undefined,
    "A mapper that has printed this many lines may stop reading its input. By default none may.",
    { min: 0 },
  ),
  reporterPrefix: stringProperty(
    "stream.stderr.reporter.prefix",
    "reporter:",
    "Starts the lines on a command's stderr that set a counter or the status.",
    { verbatim: true },
  ),
  addedEnvironment: stringProperty("stream.addenvironment", "", "Variables for the commands, as `A=1 B=2`."),
  commandEnvironment: stringProperty(
    "howdah.streaming.cmdenv",
    "",
    "Streaming's `-cmdenv` variables, as a URL's query, so that a value may hold spaces.",
  ),
  truncateLimit: intProperty(
    "stream.jobconf.truncate.limit",
    -1,
    "Cuts each property to this many characters in a command's environment. -1 cuts none.",
  ),
};
