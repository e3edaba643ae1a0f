// Reads a .jhist in Hadoop's Avro-Json form, whoever wrote it: a line "Avro-Json", the schema, then an event a line.
// What the events mean is in replay.ts.
import { errorMessage, HowdahError } from "../base/errors.js";
import { parseExactly } from "../formats/json-lines/exact-json.js";
import { Fields } from "./fields.js";
import type { JobHistory } from "./model.js";
import { Replay } from "./replay.js";

const HEADER_LINES = 2;
/** IDs hold long runs of digits too, and the exact parser is the slower one. */
const LONG_COUNTER = /"value": ?-?\d{16}/;

/**
 * The job as far as the file goes; one that has not ended by then is RUNNING. Throws BAD_HISTORY, naming `file`,
 * if it does not get as far as saying which job it is.
 */
export function parseJhist(bytes: Buffer, file: string): JobHistory {
  checkForm(bytes.toString("latin1", 0, 16), file);
  const replay = new Replay();
  let damage: string | undefined;
  for (const { text, number, isLast } of lines(bytes)) {
    if (number <= HEADER_LINES || text.trim() === "") continue;
    try {
      const line = new Fields(LONG_COUNTER.test(text) ? parseExactly(text) : JSON.parse(text));
      replay.apply(line.text("type"), line.unwrapped("event").record("event"));
    } catch (error) {
      const why = error instanceof SyntaxError ? "it is not JSON" : errorMessage(error);
      damage = isLast ? `is cut off in line ${number}` : `is damaged in line ${number}: ${why}`;
      break;
    }
  }
  const job = replay.finish();
  if (!job) throw unreadable(file, damage ?? "ends before it names a job");
  return damage ? { ...job, damage: `The history file ${damage}.` } : job;
}

function checkForm(start: string, file: string): void {
  if (/^Avro-Json\r?\n/.test(start)) return;
  if (!start.startsWith("Avro-Binary")) throw unreadable(file, "is not a job history file");
  throw unreadable(file, "is in Hadoop's binary form. Run the job with mapreduce.jobhistory.jhist.format=json");
}

/** A line at a time, because a large job's file is longer than a string can be. */
function* lines(bytes: Buffer): Generator<{ text: string; number: number; isLast: boolean }> {
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const lineFeed = bytes.indexOf(0x0a, start);
    const end = lineFeed < 0 ? bytes.length : lineFeed;
    yield { text: bytes.toString("utf8", start, end), number, isLast: lineFeed < 0 };
    start = end + 1;
  }
}

function unreadable(file: string, why: string): HowdahError {
  return new HowdahError("BAD_HISTORY", `${file} ${why}.`);
}
