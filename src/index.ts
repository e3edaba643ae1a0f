// The public names.
import * as api from "./index.js";
import { provideApi } from "./task/bundle-globals.js";

export { HowdahError } from "./base/errors.js";
export { Configuration } from "./conf/configuration.js";
export { GenericOptionsParser } from "./conf/generic-options.js";
export { maskSecrets } from "./conf/secrets.js";
export { type Configurable, Configured, type Tool, ToolRunner } from "./conf/tool.js";
export { fixedLengthInput } from "./formats/fixed-length-input.js";
export { generatedInput } from "./formats/generated-input.js";
export { sequenceFileInput } from "./formats/sequence-file/input.js";
export { sequenceFileOutput } from "./formats/sequence-file/output.js";
export { byteLinesInput, keyValueTextInput, nLineInput, textInput } from "./formats/text-input.js";
export { textOutput } from "./formats/text-output.js";
export { wholeFileInput } from "./formats/whole-file-input.js";
export { Job } from "./job/job.js";
export { type Context, Mapper, Reducer } from "./model/context.js";
export { CounterGroup, Counters } from "./model/counters.js";
export { decodingWriter } from "./model/decoding-writer.js";
export { defineJob, type JobDefinition } from "./model/definition.js";
export { fold, max, min, sum } from "./model/folds.js";
export type { InputFormat, InputSplit, ReadContext, RecordBatch } from "./model/input-format.js";
export { type NamedOutput, namedOutput } from "./model/named-output.js";
export type { OutputFormat, RecordWriter, WriteContext } from "./model/output-format.js";
export type { DataType, Infer } from "./model/types/data-type.js";
export { t } from "./model/types/t.js";
export type { ControlledJob } from "./patterns/controlled-job.js";
export { JobControl } from "./patterns/job-control.js";
export { defineJoin } from "./patterns/join.js";
export { readOutput } from "./patterns/read-output.js";
export { JobStatus } from "./runners/job-status.js";
export { streamingSpec } from "./streaming/index.js";

provideApi(api);

export { csvInput } from "./formats/csv/input.js";
export { csvOutput } from "./formats/csv/output.js";
export { jsonLinesInput } from "./formats/json-lines/input.js";
export { jsonLinesOutput } from "./formats/json-lines/output.js";
export { parquetInput, parquetOutput } from "./formats/parquet/index.js";
