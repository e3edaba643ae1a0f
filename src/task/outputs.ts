// Gets a job's output formats ready, on the client as a check and in each task for use.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import { outputProperties } from "../conf/properties/output.js";
import { textOutput } from "../formats/text-output.js";
import type { JobDefinition } from "../model/definition.js";
import type { NamedOutput } from "../model/named-output.js";
import type { CreateFile, OutputFormat, RecordWriter } from "../model/output-format.js";
import type { DataType } from "../model/types/data-type.js";

export interface PreparedOutput {
  readonly defaultPath: string;
  readonly keyType: DataType<unknown>;
  readonly valueType: DataType<unknown>;
  readonly concatenable: boolean;
  readonly oldApiNames: boolean | undefined;
  open(createFile: CreateFile): RecordWriter;
}

export interface PreparedOutputs {
  /** A named output, or else the job's own. */
  find(named: NamedOutput | undefined): PreparedOutput;
}

async function prepare(
  { name, key: keyType, value: valueType, output = textOutput() }: NamedOutput,
  conf: Configuration,
): Promise<PreparedOutput> {
  checkOutputPath(name);
  const open = await output.prepare({ conf, keyType, valueType });
  return {
    defaultPath: name,
    keyType,
    valueType,
    concatenable: output.concatenable?.(conf) ?? false,
    oldApiNames: output.oldApiNames,
    open,
  };
}

/** `format` overrides those of all the outputs. */
export async function prepareOutputs(
  definition: JobDefinition,
  conf: Configuration,
  format?: OutputFormat,
): Promise<PreparedOutputs> {
  const { key, value, outputKey, outputValue, output, outputs = [] } = definition;
  const types = conf.read(jobProperties.reduces) === 0 ? { key, value } : { key: outputKey, value: outputValue };
  const prepared = new Map<NamedOutput | undefined, PreparedOutput>();
  prepared.set(
    undefined,
    await prepare({ name: conf.read(outputProperties.baseName), ...types, output: format ?? output }, conf),
  );
  for (const named of outputs) prepared.set(named, await prepare({ ...named, output: format ?? named.output }, conf));
  return {
    find(named) {
      const found = prepared.get(named);
      if (found) return found;
      throw new HowdahError("UNKNOWN_OUTPUT", `Add the output ${preview(named?.name)} to the job's \`outputs\`.`);
    },
  };
}

/** File systems allow 255, and a file's name gains "-r-00000" and its extensions. */
const MAX_NAME_BYTES = 225;

/** Paths often come from data. One must stay inside the output folder, and where the next job will read it. */
export function checkOutputPath(path: string): void {
  const isPlain = (name: string): boolean =>
    /^[^._\\\p{Cc}][^\\\p{Cc}]*$/u.test(name) && name.isWellFormed() && Buffer.byteLength(name) <= MAX_NAME_BYTES;
  if (typeof path === "string" && path.split("/").every(isPlain)) return;
  throw new HowdahError(
    "BAD_OUTPUT_PATH",
    `${preview(path)} cannot name an output file. Use a relative path in which no name is empty, ` +
      `starts with . or _, holds a backslash or a control character, or is over ${MAX_NAME_BYTES} bytes long.`,
  );
}
