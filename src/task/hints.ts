// Cures for common mistakes, whose own errors show only a symptom.
import type { JobDefinition } from "../model/definition.js";
import type { Failure } from "./failure.js";

export function hintFor({ code, message }: Failure, kind: "map" | "reduce", job: JobDefinition): string | undefined {
  const isRefusedWrite = code === "WRONG_TYPE" && message.startsWith("t.");
  if (kind === "reduce") {
    const [, method = ""] = /^TypeError: \w+\.(\w+) is not a function/.exec(message) ?? [];
    if (method in Array.prototype) {
      return "A reducer's `values` is not an array. Loop over it with for...of, or copy a small group: [...values].";
    }
    return isRefusedWrite
      ? "A reducer writes the types `outputKey` and `outputValue`, which default to `key` and `value`."
      : undefined;
  }
  if (isRefusedWrite && !job.mapper && !job.inputs) {
    return "The job has no `mapper`, so it writes each record as it is read, such as an offset and a line. Add one.";
  }
  if (message.startsWith("TypeError") && job.mapper?.length === 2) {
    return "A mapper has three parameters: key, value and context. For text, they are offset, line and context.";
  }
  return undefined;
}
