// Reads numbers, sizes, durations and lists from a property's text, in the spellings that Hadoop accepts.
// A parser throws an Error whose message completes "It must be ..."; Configuration adds the name and the source.

export function expected(what: string): never {
  throw new Error(what);
}

/** Java's trim, which leaves wide and non-breaking spaces alone. */
export function trim(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text[start]! <= " ") start++;
  while (end > start && text[end - 1]! <= " ") end--;
  return text.slice(start, end);
}

export function parseBoolean(text: string): boolean {
  const word = trim(text).toLowerCase();
  return word === "true" || (word === "false" ? false : expected("true or false"));
}

/** Splits "64m" into 64n and "m". Java also reads the full-width digits that Chinese and Japanese keyboards type. */
function amountAndUnit(text: string): [bigint, string] | undefined {
  const ascii = trim(text).replace(/[０-９]/g, (digit) => digit.normalize("NFKC"));
  const match = /^([+-]?\d+)([a-z]*)$/i.exec(ascii);
  return match ? [BigInt(match[1]!), match[2]!.toLowerCase()] : undefined;
}

/** Decimal or 0x hexadecimal, of any size. */
export function parseInteger(text: string): bigint {
  const hex = /^(-?)(0x[\da-f]+)$/i.exec(trim(text));
  if (hex) return hex[1] ? -BigInt(hex[2]!) : BigInt(hex[2]!);
  const [amount, unit] = amountAndUnit(text) ?? [];
  return unit === "" ? amount! : expected("a whole number");
}

export function parseDouble(text: string): number {
  const number = trim(text);
  if (/^[+-]?(NaN|Infinity)$/.test(number)) return Number(number);
  const hex = /^0x([\da-f]+)p([+-]?\d+)$/i.exec(number);
  if (hex) return Number.parseInt(hex[1]!, 16) * 2 ** Number(hex[2]);
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?[fd]?$/i.test(number)
    ? Number.parseFloat(number)
    : expected("a number, such as 0.75");
}

const BYTE_UNITS = ["", "k", "m", "g", "t", "p", "e"];

export function parseBytes(text: string): bigint {
  const [amount, unit] = amountAndUnit(text) ?? [];
  const power = BYTE_UNITS.indexOf(unit!);
  if (power < 0) expected("a whole number of bytes, with k, m, g, t, p or e after it if you like, such as 128m");
  return amount! << BigInt(10 * power);
}

const NANOSECONDS = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9, d: 86_400e9 };

export type TimeUnit = keyof typeof NANOSECONDS;

/** In whole `unit`s, rounded towards zero. A bare number is in `bareUnit`. */
export function parseDuration(text: string, unit: TimeUnit, bareUnit: TimeUnit = unit): bigint {
  const [amount, suffix] = amountAndUnit(text) ?? [];
  const given = (suffix === "" ? bareUnit : suffix) as TimeUnit;
  if (!Object.hasOwn(NANOSECONDS, given)) expected("a whole number followed by ns, us, ms, s, m, h or d, such as 30s");
  return (amount! * BigInt(NANOSECONDS[given])) / BigInt(NANOSECONDS[unit]);
}

export function within<T extends number | bigint>(value: T, min: number | bigint, max: number | bigint): T {
  if (!(value >= min)) expected(`at least ${min}`);
  return value <= max ? value : expected(`at most ${max}`);
}

/** The same value as a `number`, which must hold it exactly. */
export function exactly(value: bigint, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER): number {
  return Number(within(value, min, max));
}

/** Items between commas or line breaks, trimmed. Empty ones are kept, except at the end. */
export function parseList(text: string): string[] {
  const items = text.split(",").flatMap((part) => (trim(part) ? part.split("\n").map(trim).filter(Boolean) : ""));
  return items.slice(0, items.findLastIndex(Boolean) + 1);
}

const MAX_INT = 2 ** 31 - 1;

/** A set of whole numbers written as "0-2,5,7-". */
export class IntegerRanges {
  private readonly ranges: { first: number; last: number }[];

  constructor(text: string) {
    this.ranges = parseList(text)
      .filter(Boolean)
      .map((item) => {
        const [, from, dash, to] = /^(\d*)\s*(?:(-)\s*(\d*))?$/.exec(item) ?? [];
        const first = Number(from);
        const last = dash ? Number(to || MAX_INT) : first;
        return first <= last ? { first, last } : expected("a list of rising ranges, such as 0-2,5,7-");
      });
  }

  isIncluded(number: number): boolean {
    return this.ranges.some(({ first, last }) => number >= first && number <= last);
  }

  toString(): string {
    return this.ranges.map(({ first, last }) => `${first}-${last}`).join(",");
  }
}
