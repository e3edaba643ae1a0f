// JSON.parse, except that an integer which a number would round comes as a bigint.

/** Those of 2^53. */
const DIGITS = 16;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function parseExactly(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!mayHoldLongInteger(text)) return value;
  const quoted = text.replace(STRING_OR_NUMBER, (token) => (isLongInteger(token) ? `"${token}"` : token));
  return quoted.length === text.length ? value : restore(value, JSON.parse(quoted));
}

/** Any run of DIGITS digits covers one of the characters that this samples. */
function mayHoldLongInteger(text: string): boolean {
  for (let at = DIGITS - 1; at < text.length; at += DIGITS) {
    if (!isDigit(text, at)) continue;
    let start = at;
    while (start > 0 && isDigit(text, start - 1)) start--;
    while (at + 1 < text.length && isDigit(text, at + 1)) at++;
    if (at - start + 1 >= DIGITS && text[start - 1] !== "." && text[start - 1] !== '"') return true;
  }
  return false;
}

function isDigit(text: string, at: number): boolean {
  return (text.charCodeAt(at) ^ 0x30) < 10;
}

function isLongInteger(token: string): boolean {
  return token.length >= DIGITS && /^-?\d+(?:\.0+)?$/.test(token) && !Number.isSafeInteger(Number(token));
}

/** `quoted` is `rounded` with the digits of each long integer in its place. */
function restore(rounded: unknown, quoted: unknown): unknown {
  if (typeof rounded === "number" && typeof quoted === "string") return BigInt(quoted.replace(/\.0+$/, ""));
  if (typeof rounded !== "object" || rounded === null) return rounded;
  const members = rounded as Record<string, unknown>;
  for (const name of Object.keys(members)) members[name] = restore(members[name], (quoted as typeof members)[name]);
  return members;
}
