// Streaming as a job definition. It is the same for every job: the properties say what to run, and how.
import { streamingProperties } from "../conf/properties/streaming.js";
import { textOutput } from "../formats/text-output.js";
import type { JobSpec } from "../model/definition.js";
import type { InputSplit } from "../model/input-format.js";
import type { OutputFormat } from "../model/output-format.js";
import { commandInput } from "./input.js";
import { readClass } from "./java-classes.js";
import { CommandMapper, type HashedKey } from "./mapper.js";
import { CommandReducer } from "./reducer.js";
import { readSettings } from "./settings.js";
import { type Span, spanType } from "./span.js";

const output: OutputFormat = {
  ...textOutput(),
  oldApiNames: true,
  prepare(context) {
    // This runs on the client too, so a bad setting is refused before the job starts.
    readSettings(context.conf);
    readClass(context.conf, streamingProperties.outputFormat, ["TextOutputFormat"]);
    return textOutput().prepare(context);
  },
};

export type StreamingSpec = JobSpec<InputSplit, Span, Span, Span, Span, Span, unknown> & { readonly mapper: unknown };

export const spec: StreamingSpec = {
  name: "streaming",
  input: commandInput,
  output,
  key: spanType,
  value: spanType,
  mapper: CommandMapper,
  reducer: CommandReducer,
  partitioner: (key, _value, count) => ((key as HashedKey).hash & 0x7fffffff) % count,
};
