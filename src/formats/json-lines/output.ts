// Records as JSON, one to a line.
import { HowdahError } from "../../base/errors.js";
import { jsonText } from "../../base/json-text.js";
import type { OutputFormat } from "../../model/output-format.js";
import { prepareLineWriters } from "../line-writer.js";

/** Each line is {"key":…,"value":…}. Where one of the two types is t.null, it is the other alone. */
export function jsonLinesOutput(): OutputFormat {
  return {
    concatenable: () => true,
    readBack: async (context) => (await import("../read-back/json-lines.js")).jsonLinesReader(context),
    prepare(context) {
      if (context.keyType.shape.kind === "null") return prepareLineWriters(context, (_key, value) => json(value));
      if (context.valueType.shape.kind === "null") return prepareLineWriters(context, json);
      return prepareLineWriters(context, (key, value) => `{"key":${json(key)},"value":${json(value)}}`);
    },
  };
}

function json(value: unknown): string {
  return jsonText(value, refuse);
}

function refuse(value: number): never {
  throw new HowdahError("NOT_JSON", `JSON cannot hold ${value}. Leave the record out, or write the number as text.`);
}
