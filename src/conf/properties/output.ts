// The properties of a job's output folder and its files.
import { booleanProperty, intProperty, optionalStringProperty, stringProperty } from "../property.js";

export const outputProperties = {
  folder: optionalStringProperty(
    "mapreduce.output.fileoutputformat.outputdir",
    "The output folder. `setOutputPath` sets it.",
  ),
  baseName: stringProperty("mapreduce.output.basename", "part", "The start of each output file's name."),
  separator: stringProperty(
    "mapreduce.output.textoutputformat.separator",
    "\t",
    "What text output puts between the key and the value, and between the fields of a tuple.",
    { verbatim: true },
  ),
  markSuccess: booleanProperty(
    "mapreduce.fileoutputcommitter.marksuccessfuljobs",
    true,
    "Whether finished output gets an empty `_SUCCESS` file.",
  ),
  overwrite: booleanProperty(
    "howdah.output.overwrite",
    false,
    "Replaces an earlier job's output once this job has succeeded. `--overwrite` sets it.",
  ),
  countPerOutput: booleanProperty(
    "mapreduce.multipleoutputs.counters",
    false,
    "Counts the records that `context.writeTo` sends to each output and path.",
  ),
  maxOpenFiles: intProperty("howdah.output.open-files.max", 200, "The most output files that one task keeps open.", {
    min: 2,
  }),
};
