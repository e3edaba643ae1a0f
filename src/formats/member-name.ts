// For the formats that compile an object literal from names in the data.

/** `name` as it must stand before the colon: always a string, never code, and never the literal's prototype. */
export function memberName(name: string): string {
  return name === "__proto__" ? '["__proto__"]' : JSON.stringify(name);
}
