// The limit on the size of a record that user code writes.
import { formatBytes } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { inputProperties } from "../conf/properties/input.js";

export function recordTooLarge(bytes: number, limit: number): HowdahError {
  return new HowdahError(
    "RECORD_TOO_LARGE",
    `A record of ${formatBytes(bytes)} was written, and the limit is ${formatBytes(limit)}. ` +
      `Write smaller records, or raise ${inputProperties.maxRecordBytes.name}.`,
  );
}
