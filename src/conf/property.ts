// How a property is declared. The declarations are in properties/; `conf.read(property)` gives the value.
import {
  exactly,
  expected,
  IntegerRanges,
  parseBoolean,
  parseBytes,
  parseDouble,
  parseDuration,
  parseInteger,
  parseList,
  type TimeUnit,
  trim,
  within,
} from "./values.js";

export interface Property<T> {
  readonly name: string;
  /** The type's name on the reference page. */
  readonly type: string;
  /** The text that applies when nothing sets the property. It may hold `${variables}`. */
  readonly default: string | undefined;
  readonly meaning: string;
  /** Why the default is not Hadoop's, where it is not. */
  readonly differs?: string;
  /** Turns the expanded text, or its absence, into a value. If the text is not of the type, calls `expected`. */
  parse(text: string | undefined): T;
}

interface Notes {
  /** Why the default is not Hadoop's, where it is not. */
  readonly differs?: string;
}

interface Bounds extends Notes {
  readonly min?: number;
  readonly max?: number;
}

type Default = string | number | boolean | undefined;

/** A property declared with the default `undefined` reads as `undefined` until something sets it. */
type Declared<T, D> = Property<D extends undefined ? T | undefined : T>;

/** A property of any type. The helpers below cover the usual ones. */
export function customProperty<T, D extends Default>(
  name: string,
  fallback: D,
  meaning: string,
  { type, parse, differs }: Notes & { type: string; parse(text: string): T },
): Declared<T, D> {
  return {
    name,
    type,
    default: fallback?.toString(),
    meaning,
    differs,
    parse: (text) => (text === undefined ? undefined : parse(text)),
  } as Declared<T, D>;
}

/** Text, trimmed unless `verbatim` is set, as it must be for a separator. */
export function stringProperty<D extends string | undefined>(
  name: string,
  fallback: D,
  meaning: string,
  { verbatim, differs }: Notes & { verbatim?: boolean } = {},
): Declared<string, D> {
  return customProperty(name, fallback, meaning, { type: "text", parse: verbatim ? String : trim, differs });
}

/** Text with no default. Set to nothing (`-D name=`), it is absent again, unless `verbatim` is set. */
export function optionalStringProperty(
  name: string,
  meaning: string,
  { verbatim, differs }: Notes & { verbatim?: boolean } = {},
): Property<string | undefined> {
  const parse = (text: string): string | undefined => (verbatim ? text : trim(text) || undefined);
  return customProperty(name, undefined, meaning, { type: "text", parse, differs });
}

export function booleanProperty<D extends boolean | undefined>(
  name: string,
  fallback: D,
  meaning: string,
  { differs }: Notes = {},
): Declared<boolean, D> {
  return customProperty(name, fallback, meaning, { type: "boolean", parse: parseBoolean, differs });
}

/** A whole number, up to 2^53. */
export function intProperty<D extends number | string | undefined>(
  name: string,
  fallback: D,
  meaning: string,
  { min, max, differs }: Bounds = {},
): Declared<number, D> {
  const parse = (text: string): number => exactly(parseInteger(text), min, max);
  return customProperty(name, fallback, meaning, { type: "integer", parse, differs });
}

export function floatProperty<D extends number | string | undefined>(
  name: string,
  fallback: D,
  meaning: string,
  { min = -Number.MAX_VALUE, max = Number.MAX_VALUE, differs }: Bounds = {},
): Declared<number, D> {
  const parse = (text: string): number => within(parseDouble(text), min, max);
  return customProperty(name, fallback, meaning, { type: "number", parse, differs });
}

/** Bytes, as "134217728" or "128m". Java's largest long, which people write for "no limit", reads as 2^53 - 1. */
export function byteSizeProperty<D extends number | string | undefined>(
  name: string,
  fallback: D,
  meaning: string,
  { min = 0, max, differs }: Bounds = {},
): Declared<number, D> {
  const parse = (text: string): number => {
    const bytes = parseBytes(text);
    return exactly(bytes === 2n ** 63n - 1n ? BigInt(Number.MAX_SAFE_INTEGER) : bytes, min, max);
  };
  return customProperty(name, fallback, meaning, { type: "size", parse, differs });
}

/** A time such as "30s", read in milliseconds. A bare number is in `unit`, by default milliseconds too. */
export function durationProperty<D extends number | string | undefined>(
  name: string,
  fallback: D,
  meaning: string,
  { unit = "ms", min = 0, max, differs }: Bounds & { unit?: TimeUnit } = {},
): Declared<number, D> {
  const parse = (text: string): number => exactly(parseDuration(text, "ms", unit), min, max);
  return customProperty(name, fallback, meaning, { type: `time (${unit})`, parse, differs });
}

/** One of `choices`, in upper or lower case. It reads as `choices` spells it. */
export function enumProperty<const C extends string, D extends NoInfer<C> | undefined>(
  name: string,
  fallback: D,
  meaning: string,
  { choices, differs }: Notes & { choices: readonly C[] },
): Declared<C, D> {
  const type = choices.join(", ");
  const parse = (text: string): C =>
    choices.find((choice) => choice.toLowerCase() === trim(text).toLowerCase()) ?? expected(`one of ${type}`);
  return customProperty(name, fallback, meaning, { type, parse, differs });
}

/** Items between commas or line breaks, trimmed, without empty ones. */
export function listProperty(
  name: string,
  fallback: readonly string[],
  meaning: string,
  { differs }: Notes = {},
): Property<string[]> {
  const parse = (text = ""): string[] => parseList(text).filter(Boolean);
  return { name, type: "list", default: fallback.join(",") || undefined, meaning, differs, parse };
}

export function rangesProperty(name: string, fallback: string, meaning: string): Property<IntegerRanges> {
  return customProperty(name, fallback, meaning, { type: "ranges", parse: (text) => new IntegerRanges(text) });
}
