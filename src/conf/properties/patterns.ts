// The properties of total order and of joins.
import { intProperty, optionalStringProperty } from "../property.js";

export const patternProperties = {
  partitionFile: optionalStringProperty(
    "mapreduce.totalorderpartitioner.path",
    "A SequenceFile of the keys at which a `totalOrder` job's parts begin. By default, howdah samples the keys.",
    { differs: "Hadoop does not sample by itself, and looks for `_partition.lst`." },
  ),
  cutPoints: optionalStringProperty(
    "howdah.total.order.cuts",
    "Set by the submitter: the encoded keys at which a `totalOrder` job's parts begin.",
  ),
  heldMegabytes: intProperty(
    "howdah.join.held.mb",
    64,
    "The most memory that a join gives to the right side's records of one key, in MB.",
    { min: 1 },
  ),
};
