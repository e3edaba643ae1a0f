// JSON for the values of howdah's types.

/** Like JSON.stringify, except that no number changes: bigints keep their digits, and by default NaN stays NaN. */
export function jsonText(value: unknown, nonFinite: (value: number) => string = String): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "number" && !Number.isFinite(value)) return nonFinite(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
  if (Array.isArray(value)) return `[${value.map((item) => jsonText(item, nonFinite)).join(",")}]`;
  const members = Object.entries(value).map(([name, item]) => `${JSON.stringify(name)}:${jsonText(item, nonFinite)}`);
  return `{${members.join(",")}}`;
}
