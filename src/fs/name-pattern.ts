// Matches one name against one part of a glob. It follows all the ways of matching at once, so the time is the
// name's length times the pattern's: a regular expression would backtrack for years on *a*a*a*a*a*a*a*a*a*a*b.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";

/** An escape, a run of stars, a character class, or one character. */
export const TOKEN = /\\.|\*+|\[[!^]?(?:\\.|[^\\\]/]){1,255}\]|./gsu;

export type NameTest = (name: string) => boolean;

/** A test of one character, or the syntax between them. */
type Step = ((character: string) => boolean) | "*" | "{" | "," | "}";

export function namePattern(pattern: string): NameTest {
  const steps = parse(pattern);
  return (name) => matches(steps, [...name]);
}

function parse(pattern: string): Step[] {
  const malformed = (reason: string): HowdahError =>
    new HowdahError(
      "INVALID_GLOB",
      `The pattern ${preview(pattern)} is malformed (${reason}). Put \\ before a [ or { that is part of a name.`,
    );
  let depth = 0;
  const steps = (pattern.match(TOKEN) ?? []).map((token): Step => {
    if (token === "[" || token === "\\") throw malformed(`unfinished ${token}`);
    if (token === "{" || (depth > 0 && (token === "," || token === "}"))) {
      if (token !== ",") depth += token === "{" ? 1 : -1;
      return token;
    }
    if (token.startsWith("*")) return "*";
    if (token === "?") return () => true;
    if (token.startsWith("[")) return characterClass(token, malformed);
    const wanted = unescaped(token);
    return (character) => character === wanted;
  });
  if (depth > 0) throw malformed("unfinished {");
  return steps;
}

function characterClass(token: string, malformed: (reason: string) => Error): Step {
  const negated = token[1] === "!" || token[1] === "^";
  const members = token.slice(negated ? 2 : 1, -1).matchAll(/(\\.|.)(?:-(\\.|.))?/gsu);
  const ranges = [...members].map(([range, first, last = first]) => {
    const [low, high] = [first!, last!].map((each) => unescaped(each).codePointAt(0)!) as [number, number];
    if (low > high) throw malformed(`the range ${range} runs backwards`);
    return { low, high };
  });
  return (character) => {
    const code = character.codePointAt(0)!;
    return ranges.some(({ low, high }) => code >= low && code <= high) !== negated;
  };
}

function unescaped(token: string): string {
  return token.startsWith("\\") ? token.slice(1) : token;
}

function matches(steps: readonly Step[], name: readonly string[]): boolean {
  /** The lengths of the name's beginnings that the steps so far can match. */
  let reached = [0];
  const braces: { starts: number[]; ends: Set<number> }[] = [];
  for (const step of steps) {
    if (typeof step === "function") {
      reached = reached.filter((at) => at < name.length && step(name[at]!)).map((at) => at + 1);
    } else if (step === "*") {
      const first = Math.min(...reached);
      reached = [];
      for (let at = first; at <= name.length; at++) reached.push(at);
    } else if (step === "{") {
      braces.push({ starts: reached, ends: new Set() });
    } else {
      const { starts, ends } = step === "," ? braces.at(-1)! : braces.pop()!;
      for (const at of reached) ends.add(at);
      reached = step === "," ? starts : [...ends];
    }
  }
  return reached.includes(name.length);
}
