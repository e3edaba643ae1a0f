// The -k options of KeyFieldBasedComparator and KeyFieldBasedPartitioner, and the part of a key that each names.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { find, type Span } from "./span.js";

/** Fields and characters count from 1. An `endField` of 0 is the end of the key; an `endChar` of 0, of the field. */
export interface KeyField {
  readonly startField: number;
  readonly startChar: number;
  readonly endField: number;
  readonly endChar: number;
  readonly numeric: boolean;
  readonly reverse: boolean;
}

const FLAGS = /^-[nr]+$/;
const POSITIONS = /^-k(\d+)(?:\.(0*[1-9]\d*))?[nr]*(?:,(\d+)(?:\.(\d+))?[nr]*)?$/;

/** A -k with no flags of its own takes those of -n and -r, which alone stand for the whole key. */
export function parseKeyFields(options: string, property: string): KeyField[] {
  const words: string[] = options.replace(/-k\s+/g, "-k").match(/\S+/g) ?? [];
  const sharedFlags = words.filter((word) => FLAGS.test(word)).join("");
  const keys = words.filter((word) => !FLAGS.test(word));
  return (keys.length === 0 && sharedFlags ? ["-k1"] : keys).map((word) => {
    const [, startField, startChar = 1, endField = 0, endChar = 0] = POSITIONS.exec(word) ?? refuse(word, property);
    const flags = /[nr]/.test(word) ? word : sharedFlags;
    return {
      startField: Number(startField),
      startChar: Number(startChar),
      endField: Number(endField),
      endChar: Number(endChar),
      numeric: flags.includes("n"),
      reverse: flags.includes("r"),
    };
  });
}

function refuse(word: string, property: string): never {
  throw new HowdahError(
    "CONF_BAD_VALUE",
    `${property} holds ${preview(word)}. Its options are -n, -r and -kF[.C][nr][,F[.C][nr]], ` +
      "where fields and characters count from 1.",
  );
}

/** Points `part` at what `field` names in `key`. False if the key ends before that starts. */
export function locate(field: KeyField, separator: Buffer, key: Span, part: Span): boolean {
  const start = startOfField(field.startField, separator, key) + field.startChar - 1;
  if (start >= key.end) return false;
  let end = key.end;
  if (field.endField > 0) {
    const lastField = startOfField(field.endField, separator, key);
    end = field.endChar > 0 ? lastField + field.endChar : find(separator, key.memory.bytes, lastField, key.end);
  }
  part.over(key.memory, start, Math.max(start, Math.min(end, key.end)));
  return true;
}

function startOfField(number: number, separator: Buffer, { memory, start, end }: Span): number {
  let at = start;
  for (let field = 1; field < number && at < end; field++) {
    at = find(separator, memory.bytes, at, end) + separator.length;
  }
  return at;
}
