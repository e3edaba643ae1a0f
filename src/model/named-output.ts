// A further output of a job, with its own types and format: Hadoop's MultipleOutputs.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import type { OutputFormat } from "./output-format.js";
import { type DataType, isDataType } from "./types/data-type.js";

export interface NamedOutput<K = unknown, V = unknown> {
  readonly name: string;
  readonly key: DataType<K>;
  readonly value: DataType<V>;
  /** Text lines if left out. */
  readonly output?: OutputFormat<NoInfer<K>, NoInfer<V>>;
}

/** List the result in the job's `outputs`, and write to it with `context.writeTo`. */
export function namedOutput<K, V>(name: string, spec: Omit<NamedOutput<K, V>, "name">): NamedOutput<K, V> {
  if (!/^[A-Za-z0-9]+$/.test(name) || !isDataType(spec.key) || !isDataType(spec.value)) {
    throw new HowdahError(
      "BAD_JOB",
      `The output ${preview(name)} needs a name of letters and digits, and \`key\` and \`value\` types such as t.text.`,
    );
  }
  return { name, ...spec };
}
