// The errors for a value that its type cannot hold.
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";

export function wrongType(typeName: string, expected: string, value: unknown): HowdahError {
  return new HowdahError(
    "WRONG_TYPE",
    `${typeName} takes ${expected}, but got ${preview(value)}. Convert the value, or declare another type.`,
  );
}

export function outOfRange(typeName: string, value: number | bigint, cure: string): HowdahError {
  return new HowdahError("OUT_OF_RANGE", `${value} is out of the range of ${typeName}. ${cure}`);
}
