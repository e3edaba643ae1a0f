// The typed getters and setters of Configuration, under Hadoop's names. Where values come from is in configuration.ts.
import { preview } from "../base/display.js";
import { errorMessage, HowdahError } from "../base/errors.js";
import {
  exactly,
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

/** Each getter gives `fallback` if the property has no value, and throws if the value is not of the type. */
export abstract class TypedValues {
  abstract get(name: string): string | undefined;
  abstract set(name: string, value: string): void;
  abstract getPropertySource(name: string): string | undefined;

  getTrimmed(name: string): string | undefined;
  getTrimmed(name: string, fallback: string): string;
  getTrimmed(name: string, fallback?: string): string | undefined {
    return this.typed(name, fallback, trim);
  }

  getBoolean(name: string, fallback: boolean): boolean {
    return this.typed(name, fallback, parseBoolean);
  }

  /** 32 bits. */
  getInt(name: string, fallback: number): number {
    return this.typed(name, fallback, (text) => exactly(parseInteger(text), -(2 ** 31), 2 ** 31 - 1));
  }

  /** Up to 2^53. `getBigInt` reads all 64 bits. */
  getLong(name: string, fallback: number): number {
    return this.typed(name, fallback, (text) => exactly(parseInteger(text)));
  }

  getBigInt(name: string, fallback: bigint): bigint {
    return this.typed(name, fallback, (text) => within(parseInteger(text), -(2n ** 63n), 2n ** 63n - 1n));
  }

  /** A size such as "128m", in bytes. */
  getLongBytes(name: string, fallback: number): number {
    return this.typed(name, fallback, (text) => exactly(parseBytes(text)));
  }

  getDouble(name: string, fallback: number): number {
    return this.typed(name, fallback, parseDouble);
  }

  /** The same as `getDouble`: "0.1" gives 0.1, not the nearest 32-bit float. */
  getFloat(name: string, fallback: number): number {
    return this.getDouble(name, fallback);
  }

  /** A time such as "30s", in whole `unit`s. A bare number is in `unit` already. */
  getTimeDuration(name: string, fallback: number, unit: TimeUnit): number {
    return this.typed(name, fallback, (text) => exactly(parseDuration(text, unit)));
  }

  /** The items between commas, as written, without empty ones. */
  getStrings(name: string): string[] {
    return this.typed(name, [], (text) => text.split(",").filter(Boolean));
  }

  /** The items between commas or line breaks, trimmed. */
  getTrimmedStrings(name: string): string[] {
    return this.typed(name, [], parseList);
  }

  getRange(name: string, fallback: string): IntegerRanges {
    return this.parsed(name, this.get(name) ?? fallback, (text) => new IntegerRanges(text));
  }

  setBoolean(name: string, value: boolean): void {
    this.set(name, String(value));
  }

  setInt(name: string, value: number): void {
    this.setLong(name, value);
  }

  setLong(name: string, value: number | bigint): void {
    this.set(name, String(this.parsed(name, String(value), parseInteger, "code")));
  }

  setDouble(name: string, value: number): void {
    this.set(name, String(value));
  }

  setFloat(name: string, value: number): void {
    this.setDouble(name, value);
  }

  setTimeDuration(name: string, value: number, unit: TimeUnit): void {
    this.set(name, `${value}${unit}`);
  }

  setStrings(name: string, ...values: string[]): void {
    this.set(name, values.join(","));
  }

  private typed<T>(name: string, fallback: T, parse: (text: string) => T): T {
    const text = this.get(name);
    return text === undefined ? fallback : this.parsed(name, text, parse);
  }

  protected parsed<S, T>(name: string, text: S, parse: (text: S) => T, source?: string): T {
    try {
      return parse(text);
    } catch (cause) {
      const from = source ?? this.getPropertySource(name) ?? "its default";
      const cure = cause instanceof HowdahError ? cause.message : `It must be ${errorMessage(cause)}.`;
      throw new HowdahError("CONF_BAD_VALUE", `${name} is ${preview(text)} (from ${from}). ${cure}`, { cause });
    }
  }
}
