// Parses lines of JSON, faster than JSON.parse where they keep to one layout, as the lines of a log do.
//
// From a line such as {"id":7,"user":"ada"} it compiles a regular expression for lines with those members,
// and an object literal to build from a match. A line that does not match is parsed in the ordinary way.
import { memberName } from "../member-name.js";
import { parseExactly } from "./exact-json.js";

/** The lines after which a template is judged. Small files end before compiling one would pay. */
const TRIAL_LINES = 1000;
const MAX_LINE_LENGTH = 4096;

/** Each has one group, which null leaves unmatched. They admit no escapes and no integers that could round. */
const SCALARS: Record<string, { readonly pattern: string; readonly value: (group: string) => string }> = {
  string: { pattern: String.raw`"([^"\\\x00-\x1f]*)"`, value: (group) => group },
  number: { pattern: String.raw`(-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][+-]?\d+)?)`, value: (group) => `+${group}` },
  boolean: { pattern: "(true|false)", value: (group) => `${group}.length === 4` },
};

type Template = (line: string) => object | undefined;

export class LineParser {
  private template: Template | undefined;
  private lines = 0;
  private hits = 0;
  /** Doubles with each template that fails, so that varied lines spend next to no time on templates. */
  private nextAttempt = TRIAL_LINES;

  parse(line: string): unknown {
    this.lines++;
    const matched = line.length <= MAX_LINE_LENGTH ? this.template?.(line) : undefined;
    if (matched) {
      this.hits++;
      return matched;
    }
    const value = parseExactly(line);
    if (this.lines >= (this.template ? TRIAL_LINES : this.nextAttempt)) this.review(line, value);
    return value;
  }

  private review(line: string, value: unknown): void {
    if (!this.template) {
      this.template = line.length <= MAX_LINE_LENGTH ? templateFor(value) : undefined;
    } else if (this.hits < this.lines / 2) {
      this.template = undefined;
      this.nextAttempt *= 2;
    }
    this.lines = this.hits = 0;
  }
}

/** Undefined unless `sample` is an object of scalars and such objects. */
export function templateFor(sample: unknown): Template | undefined {
  let groups = 0;
  function describe(value: unknown): { pattern: string; code: string } | undefined {
    if (Array.isArray(value)) return undefined;
    if (typeof value !== "object" || value === null) {
      const scalar = SCALARS[typeof value] ?? SCALARS.string!;
      const group = `match[${++groups}]`;
      return { pattern: `(?:${scalar.pattern}|null)`, code: `${group} === undefined ? null : ${scalar.value(group)}` };
    }
    const patterns: string[] = [];
    const members: string[] = [];
    for (const [name, member] of Object.entries(value)) {
      const part = describe(member);
      if (!part) return undefined;
      patterns.push(`${JSON.stringify(name).replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}: ?${part.pattern}`);
      members.push(`${memberName(name)}: ${part.code}`);
    }
    return { pattern: `\\{${patterns.join(", ?")}\\}`, code: `{ ${members.join(", ")} }` };
  }
  const whole = typeof sample === "object" && sample !== null ? describe(sample) : undefined;
  if (!whole) return undefined;
  const body = `return (line) => { const match = pattern.exec(line); return match ? ${whole.code} : undefined; }`;
  return new Function("pattern", body)(new RegExp(`^${whole.pattern}$`));
}
