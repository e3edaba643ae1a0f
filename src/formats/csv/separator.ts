// The check on a separator that a user gives.
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";

export function checkSeparator(separator: string | undefined): void {
  if (separator === undefined || (/^\p{ASCII}$/u.test(separator) && !/["\r\n]/.test(separator))) return;
  throw new HowdahError(
    "INVALID_FORMAT",
    `The CSV separator is ${preview(separator)}. Give one ASCII character, other than a quote or a line end.`,
  );
}
