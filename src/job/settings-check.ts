// Refuses properties that do not suit a job's definition, or that Hadoop would obey and howdah cannot.
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import { streamingProperties } from "../conf/properties/streaming.js";
import type { JobDefinition } from "../model/definition.js";

/** Properties that name a Java class, with the field of `defineJob` that takes its place. */
const JAVA_CLASSES = new Map([
  ["mapreduce.job.map.class", "mapper"],
  ["mapreduce.job.combine.class", "combiner"],
  ["mapreduce.job.reduce.class", "reducer"],
  ["mapreduce.job.partitioner.class", "partitioner"],
  ["mapreduce.job.inputformat.class", "input"],
  ["mapreduce.job.outputformat.class", "output"],
  ["mapreduce.job.output.key.comparator.class", "sortComparator"],
  ["mapreduce.job.output.group.comparator.class", "groupingComparator"],
  ["mapreduce.output.lazyoutputformat.outputformat", "output"],
  ["mapred.mapper.class", "mapper"],
  ["mapred.combiner.class", "combiner"],
  ["mapred.reducer.class", "reducer"],
  ["mapred.partitioner.class", "partitioner"],
  ["mapred.input.format.class", "input"],
  ["mapred.output.format.class", "output"],
]);

function refuse(problem: string): never {
  throw new HowdahError("BAD_JOB", problem);
}

export function checkSettings(definition: JobDefinition, conf: Configuration): void {
  const { totalOrder, groupingComparator, partitioner } = definition;
  const { name } = jobProperties.reduces;
  const reduces = conf.read(jobProperties.reduces);
  if (totalOrder && reduces === 0) refuse(`totalOrder needs reducers. Set ${name} to 1 or more.`);
  if (groupingComparator && reduces > 1 && !partitioner && !totalOrder) {
    refuse(
      `The keys of one group would go to different reducers, because ${name} is ${reduces} and the whole key is ` +
        "hashed. Add a `partitioner` that looks only at what the groupingComparator does, or use `groupBy`.",
    );
  }
  for (const tolerance of ["mapreduce.map.failures.maxpercent", "mapreduce.reduce.failures.maxpercent"]) {
    if (conf.getInt(tolerance, 0) === 0) continue;
    const cure = `Set it to 0, and use ${jobProperties.badRecords.name} to pass over bad records.`;
    refuse(`${tolerance} would let a job succeed without the output of its failed tasks. ${cure}`);
  }
  // Streaming knows some of Hadoop's classes, and refuses the rest itself.
  if (conf.read(streamingProperties.mapper) === undefined) refuseJavaClasses(conf);
}

function refuseJavaClasses(conf: Configuration): void {
  for (const [name, { value, layer, source }] of conf.settings()) {
    if (!value || layer === "site") continue;
    const problem = `${name} (from ${source}) names a Java class, which howdah cannot run.`;
    if (JAVA_CLASSES.has(name)) refuse(`${problem} Set \`${JAVA_CLASSES.get(name)}\` in defineJob instead.`);
    if (name === "mapreduce.input.pathFilter.class") refuse(`${problem} Choose the files with a glob instead.`);
  }
}
