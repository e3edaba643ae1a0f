// The refusals that several formats share.
import { formatBytes, preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { inputProperties } from "../conf/properties/input.js";

export function recordTooLarge(path: string, offset: number, limit: number, cure: string): HowdahError {
  return new HowdahError(
    "RECORD_TOO_LARGE",
    `The record at offset ${offset} of ${path} is larger than the limit of ${formatBytes(limit)}. ` +
      `${cure}, or raise ${inputProperties.maxRecordBytes.name}.`,
  );
}

export function wholeNumber(value: number, min: number, what: string): number {
  if (Number.isSafeInteger(value) && value >= min) return value;
  throw new HowdahError("INVALID_FORMAT", `${what} is ${preview(value)}. Give a whole number, ${min} or more.`);
}

/** For JavaScript users, whose misspelt option no compiler catches. */
export function checkOptions(format: string, options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new HowdahError("INVALID_FORMAT", `${format} has no option "${unknown}". It takes { ${known.join(", ")} }.`);
}
