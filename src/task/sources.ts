// Which format and mapper read a path.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { textInput } from "../formats/text-input.js";
import type { JobDefinition } from "../model/definition.js";
import type { InputFormat } from "../model/input-format.js";

export interface Source {
  readonly input: InputFormat<unknown, unknown>;
  readonly mapper: JobDefinition["mapper"];
}

/** `name` picks one of the definition's `inputs`, if it has them. */
export function sourceOf({ inputs, input = textInput(), mapper }: JobDefinition, name: string | undefined): Source {
  if (!inputs && name === undefined) return { input, mapper };
  if (inputs && name !== undefined && Object.hasOwn(inputs, name)) return inputs[name]!;
  const names = Object.keys(inputs ?? {});
  throw new HowdahError(
    "UNKNOWN_INPUT",
    names.length === 0
      ? `A path was given for the input ${preview(name)}, but the job has no \`inputs\`. Leave the name out.`
      : `Say which of the job's inputs (${names.join(", ")}) each path is for: ${names[0]}=PATH on the ` +
          `command line, or job.addInputPath(path, "${names[0]}").`,
  );
}
