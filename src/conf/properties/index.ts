// Every declared property, by area. The built-in defaults, the checks and the reference page come from here.
import type { Property } from "../property.js";
import { clientProperties } from "./client.js";
import { compressionProperties } from "./compression.js";
import { hdfsProperties } from "./hdfs.js";
import { historyProperties } from "./history.js";
import { inputProperties } from "./input.js";
import { jobProperties } from "./job.js";
import { outputProperties } from "./output.js";
import { patternProperties } from "./patterns.js";
import { streamingProperties } from "./streaming.js";
import { yarnProperties } from "./yarn.js";

/** The tables, by their heading on the reference page. */
export const propertyTables: Record<string, Record<string, Property<unknown>>> = {
  Client: clientProperties,
  "Jobs and tasks": jobProperties,
  Input: inputProperties,
  Output: outputProperties,
  "Total order and joins": patternProperties,
  Compression: compressionProperties,
  HDFS: hdfsProperties,
  YARN: yarnProperties,
  History: historyProperties,
  Streaming: streamingProperties,
};

let byName: Map<string, Property<unknown>> | undefined;

export function declaredProperties(): ReadonlyMap<string, Property<unknown>> {
  byName ??= new Map(
    Object.values(propertyTables)
      .flatMap((table) => Object.values(table))
      .map((property) => [property.name, property]),
  );
  return byName;
}
