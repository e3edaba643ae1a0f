// What a Streaming job's properties ask for. Reading them refuses whatever cannot be done.
import { UsageError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import { streamingProperties as properties } from "../conf/properties/streaming.js";
import { hadoopClass, looksLikeClass, readClass, unsupported } from "./java-classes.js";
import { parseKeyFields } from "./key-fields.js";
import { type KeyHash, keyFieldHash, wholeKeyHash } from "./key-hash.js";
import { KeyFieldOrder } from "./key-order.js";
import type { LineFormat } from "./lines.js";

export interface Step {
  readonly role: "mapper" | "combiner" | "reducer";
  readonly command: string;
  /** Of what the command prints. */
  readonly format: LineFormat;
}

export interface Settings {
  readonly mapper: Step;
  readonly combiner: Step | undefined;
  readonly reducer: Step | undefined;
  readonly reduceInputSeparator: Buffer;
  /** Undefined where keys sort by their bytes. */
  readonly order: KeyFieldOrder | undefined;
  readonly hash: KeyHash;
}

/** Each would change the job's output in Hadoop, so none may be passed over. */
const UNSUPPORTED_PROPERTIES = [
  "mapreduce.job.output.group.comparator.class",
  "mapreduce.job.combiner.group.comparator.class",
  "stream.recordreader.class",
  "stream.io.identifier.resolver.class",
];
const PROTOCOLS = ["stream.map.input", "stream.map.output", "stream.reduce.input", "stream.reduce.output"];

export function readSettings(conf: Configuration): Settings {
  refuseUnsupported(conf);
  const mapFormat = {
    separator: conf.read(properties.mapOutputSeparator),
    keyFields: conf.read(properties.mapKeyFields),
  };
  const reduceFormat = {
    separator: conf.read(properties.reduceOutputSeparator),
    keyFields: conf.read(properties.reduceKeyFields),
  };
  // A combiner's lines are sorted again, so their keys must be cut as the mapper's were wherever that can be done.
  const combineFormat = mapFormat.separator.equals(reduceFormat.separator) ? mapFormat : reduceFormat;
  const mapper = readStep(conf, "mapper", mapFormat);
  if (!mapper) throw new UsageError("Streaming needs a -mapper. To pass the lines on as they are, use -mapper cat.");
  const shuffles = conf.read(jobProperties.reduces) > 0;
  return {
    mapper,
    combiner: shuffles ? readStep(conf, "combiner", combineFormat) : undefined,
    reducer: readStep(conf, "reducer", reduceFormat),
    reduceInputSeparator: conf.read(properties.reduceInputSeparator),
    order: shuffles ? readOrder(conf) : undefined,
    hash: readHash(conf),
  };
}

function refuseUnsupported(conf: Configuration): void {
  for (const name of UNSUPPORTED_PROPERTIES) {
    if (conf.isSet(name)) throw unsupported(`${name}=${conf.get(name)}`, "It needs Java: leave it out.");
  }
  for (const name of PROTOCOLS) {
    const protocol = conf.get(name, "text");
    if (protocol.toLowerCase() !== "text") throw unsupported(`${name}=${protocol}`, "Commands exchange lines of text.");
  }
  if (conf.read(jobProperties.badRecords) > 0) {
    throw unsupported(jobProperties.badRecords.name, "No one line can be blamed when a command fails: set it to 0.");
  }
}

function readStep(conf: Configuration, role: Step["role"], format: LineFormat): Step | undefined {
  const command = conf.read(properties[role])?.trim();
  if (!command || (role !== "mapper" && hadoopClass(command, ["IdentityReducer"]))) return undefined;
  if (looksLikeClass(command) || command === "aggregate") {
    const cure = hadoopClass(command, ["IdentityMapper"]) ? "Use -mapper cat." : "Give a command in its place.";
    throw unsupported(`the Java class ${command} as -${role}`, cure);
  }
  return { role, command, format };
}

export function readOrder(conf: Configuration): KeyFieldOrder | undefined {
  const { comparator, comparatorOptions, keyFieldSeparator } = properties;
  if (readClass(conf, comparator, ["Text$Comparator", "KeyFieldBasedComparator"]) === "Text$Comparator")
    return undefined;
  const fields = parseKeyFields(conf.read(comparatorOptions), comparatorOptions.name);
  return fields.length > 0 ? new KeyFieldOrder(fields, conf.read(keyFieldSeparator)) : undefined;
}

export function readHash(conf: Configuration): KeyHash {
  const { partitioner, partitionerOptions, partitionFields, keyFieldSeparator } = properties;
  if (readClass(conf, partitioner, ["HashPartitioner", "KeyFieldBasedPartitioner"]) === "HashPartitioner") {
    return wholeKeyHash;
  }
  const count = conf.read(partitionFields);
  const options = count ? `-k1,${count}` : conf.read(partitionerOptions);
  return keyFieldHash(parseKeyFields(options, partitionerOptions.name), conf.read(keyFieldSeparator));
}
