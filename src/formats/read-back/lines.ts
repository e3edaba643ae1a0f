// What reading back text, CSV and JSON Lines has in common.
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import type { FileStatus } from "../../fs/file-system.js";
import { fileContent, openOnClient, wholeFileSplit } from "../stored-bytes.js";

/** Exactly as they were written: unlike input, a CR or a byte order mark here is part of a record. */
export async function* linesOf(file: FileStatus, conf: Configuration): AsyncIterable<string[]> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let unfinished = "";
  for await (const chunk of fileContent(wholeFileSplit(file), await openOnClient(file, conf))) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    yield lines;
  }
  if (unfinished + decoder.decode() === "") return;
  throw new HowdahError("DAMAGED_FILE", `${file.path} ends in the middle of a record. Run the job again.`);
}

export function ambiguous(problem: string, otherCure = ""): HowdahError {
  return new HowdahError(
    "AMBIGUOUS_OUTPUT",
    `The job's output cannot be read back: ${problem}. Give the job \`output: sequenceFileOutput()\`${otherCure}.`,
  );
}
