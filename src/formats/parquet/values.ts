// What a column's stored values become for user code. hyparquet's own choices round decimals, cut timestamps to
// milliseconds and replace bad UTF-8, so those types are converted here, exactly.
import { isUtf8 } from "node:buffer";
import type { DecodedArray, SchemaElement } from "hyparquet";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { asBuffer } from "../../base/bytes.js";
import { preview } from "../../base/display.js";
import { Damage } from "../../compression/codec.js";

/** A `number` tells apart all decimals of this many digits. */
const EXACT_DIGITS = 15;
const MAX_SCALE = 1000;
const DAY_MILLISECONDS = 86_400_000;
const DAY_NANOSECONDS = 86_400_000_000_000n;
const JULIAN_DAY_OF_1970 = 2_440_588n;
const FRACTION_DIGITS: Record<string, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };

export function convertValues(stored: DecodedArray, element: SchemaElement): ArrayLike<unknown> {
  const exact = exactConversion(element);
  if (!exact)
    return convert(stored, { element, parsers: DEFAULT_PARSERS, utf8: false } as Parameters<typeof convert>[1]);
  const values = new Array<unknown>(stored.length);
  for (let i = 0; i < values.length; i++) values[i] = exact(stored[i] as never);
  return values;
}

export function refuseUnsupported({ name, logical_type, converted_type }: SchemaElement): void {
  const type = logical_type?.type ?? converted_type;
  if (type !== "VARIANT" && type !== "BSON" && type !== "INTERVAL") return;
  const cure = "Name the other columns in parquetInput({ columns }).";
  throw new Damage(`its column ${preview(name)} has the type ${type}, which howdah does not read`, cure);
}

function exactConversion(element: SchemaElement): ((stored: never) => unknown) | undefined {
  const { logical_type: logical, converted_type: converted } = element;
  if (logical?.type === "TIMESTAMP") return timestamp(logical.unit, logical.isAdjustedToUTC);
  if (logical?.type === "DECIMAL") return decimal(logical);
  switch (logical?.type ?? converted ?? element.type) {
    case "STRING":
    case "UTF8":
    case "ENUM":
    case "JSON":
      return (bytes: Uint8Array) => text(bytes, element.name);
    case "DECIMAL":
      return decimal(element);
    case "DATE":
      return (days: number) => new Date(days * DAY_MILLISECONDS).toISOString().slice(0, -"T00:00:00.000Z".length);
    case "TIMESTAMP_MILLIS":
      return timestamp("MILLIS", true);
    case "TIMESTAMP_MICROS":
      return timestamp("MICROS", true);
    case "INT96":
      return julianTimestamp();
    default:
      return undefined;
  }
}

function text(bytes: Uint8Array, column: string): string {
  const decoded: string = Buffer.prototype.utf8Slice.call(bytes, 0, bytes.length);
  if (decoded.includes("\ufffd") && !isUtf8(bytes)) throw new Damage(`its column ${preview(column)} is not UTF-8`);
  return decoded;
}

function decimal({ precision = Infinity, scale = 0 }): (stored: number | bigint | Uint8Array) => number | string {
  if (!(scale >= 0 && scale <= MAX_SCALE)) throw new Damage(`a decimal has the scale ${scale}`);
  return (stored) => {
    const unscaled = typeof stored === "object" ? twosComplement(stored) : stored;
    if (precision <= EXACT_DIGITS) return Number(unscaled) / 10 ** scale;
    const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, "0");
    const point = digits.length - scale;
    return `${unscaled < 0 ? "-" : ""}${digits.slice(0, point)}${scale > 0 ? "." : ""}${digits.slice(point)}`;
  };
}

function twosComplement(bytes: Uint8Array): bigint {
  return BigInt.asIntN(bytes.length * 8, BigInt(`0x0${asBuffer(bytes).toString("hex")}`));
}

/** ISO 8601 with every digit of the unit. A time with no zone has no "Z". */
function timestamp(unit: string, isUtc: boolean): (count: bigint) => string {
  const digits = FRACTION_DIGITS[unit]!;
  const perSecond = 10n ** BigInt(digits);
  return (count) => {
    const fraction = ((count % perSecond) + perSecond) % perSecond;
    const second = new Date(Number((count - fraction) / perSecond) * 1000).toISOString().slice(0, -"000Z".length);
    return `${second}${String(fraction).padStart(digits, "0")}${isUtc ? "Z" : ""}`;
  };
}

/** What Hive, Impala and Spark write: a Julian day above 64 bits of nanoseconds. */
function julianTimestamp(): (stored: bigint) => string {
  const format = timestamp("NANOS", true);
  return (stored) => format(((stored >> 64n) - JULIAN_DAY_OF_1970) * DAY_NANOSECONDS + BigInt.asUintN(64, stored));
}
