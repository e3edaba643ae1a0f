// Typed access to one record of parsed JSON that nothing vouches for. A field of the wrong type throws.

/** The latest time that a Date can hold. */
const MAX_TIME = 8.64e15;

export class Fields {
  private readonly values: Record<string, unknown>;

  constructor(record: unknown) {
    if (typeof record !== "object" || record === null) throw new TypeError("a record is missing");
    this.values = record as Record<string, unknown>;
  }

  has(name: string): boolean {
    return this.values[name] !== undefined && this.values[name] !== null;
  }

  text(name: string): string {
    return this.checked(name, typeof this.values[name] === "string");
  }

  number(name: string): number {
    return this.checked(name, Number.isFinite(this.values[name]));
  }

  time(name: string): number {
    return this.checked(name, Math.abs(this.number(name)) <= MAX_TIME);
  }

  /** A whole number, or its digits if a number would round it. */
  long(name: string): number | string {
    const value = this.values[name];
    return typeof value === "bigint" ? String(value) : this.checked(name, Number.isSafeInteger(value));
  }

  record(name: string): Fields {
    return new Fields(this.values[name]);
  }

  records(name: string): Fields[] {
    return this.checked<unknown[]>(name, Array.isArray(this.values[name])).map((item) => new Fields(item));
  }

  /** Avro wraps a value that may be null, or one of several types, in an object named after its type. */
  unwrapped(name: string): Fields {
    const value = this.values[name];
    const members = typeof value === "object" && value !== null ? Object.values(value) : [];
    return new Fields({ [name]: members.length === 1 ? members[0] : value });
  }

  private checked<T>(name: string, isValid: boolean): T {
    if (!isValid) throw new TypeError(`${name} is missing or of the wrong type`);
    return this.values[name] as T;
  }
}
