// A job's properties: which of several sources decides each value, and what that value is once expanded.
// The typed getters are in typed-values.ts.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { warn } from "../base/log.js";
import { expand } from "./expansion.js";
import { replacementOf } from "./old-names.js";
import { declaredProperties } from "./properties/index.js";
import type { Property } from "./property.js";
import { TypedValues } from "./typed-values.js";
import { trim } from "./values.js";

/** A value gives way to one from its own layer or a later one. A snapshot's values are expanded already. */
const LAYERS = ["snapshot", "site", "job", "resource", "code"] as const;

export interface Setting {
  readonly value: string;
  /** Where the value came from, in words: a file and line, or an option. */
  readonly source: string;
  readonly layer: (typeof LAYERS)[number];
}

export class Configuration extends TypedValues implements Iterable<[string, string]> {
  private readonly values: Map<string, Setting>;
  private hasBuiltInDefaults: boolean;

  /** Starts from the built-in defaults and the site files; or, given `false`, empty; or as a copy of another. */
  constructor(from: boolean | Configuration = true) {
    super();
    const other = typeof from === "boolean" ? undefined : from;
    this.values = new Map(other?.values);
    this.hasBuiltInDefaults = other?.hasBuiltInDefaults ?? from === true;
  }

  /** The configuration that `snapshot` was taken of. It reads no file and expands none of the values again. */
  static fromSnapshot(snapshot: Readonly<Record<string, string>>): Configuration {
    const conf = new Configuration(false);
    conf.hasBuiltInDefaults = true;
    for (const [name, value] of Object.entries(snapshot)) {
      conf.values.set(name, { value, source: "the job's configuration", layer: "snapshot" });
    }
    return conf;
  }

  /** Everything that files or code have set, expanded, without the built-in defaults. */
  snapshot(): Record<string, string> {
    return Object.fromEntries([...this.settings().keys()].map((name) => [name, this.get(name)!]));
  }

  /** What files or code have set, unexpanded, under current names. */
  settings(): ReadonlyMap<string, Setting> {
    return this.values;
  }

  /** The value with its variables expanded. */
  get(name: string): string | undefined;
  get(name: string, fallback: string): string;
  get(name: string, fallback?: string): string | undefined {
    return this.expanded(name, fallback, (variable) => this.getRaw(variable));
  }

  getRaw(name: string): string | undefined {
    const key = currentName(name);
    return this.settings().get(key)?.value ?? (this.hasBuiltInDefaults ? builtInDefault(key) : undefined);
  }

  /** The value of a declared property. Its default applies even to a configuration that began empty. */
  read<T>(property: Property<T>): T {
    const { name } = property;
    const text = this.expanded(name, property.default, (variable) => this.getRaw(variable) ?? builtInDefault(variable));
    return this.parsed(name, text, (value) => property.parse(value));
  }

  /** Whether a file or code has set the property, as opposed to its having a default. */
  isSet(name: string): boolean {
    return this.settings().has(currentName(name));
  }

  getPropertySource(name: string): string | undefined {
    if (this.getRaw(name) === undefined) return undefined;
    return this.settings().get(currentName(name))?.source ?? "the built-in defaults";
  }

  /** Overrides every file, whether that was added before or is added after. */
  set(name: string, value: string, source = "code"): void {
    if (typeof value !== "string") {
      throw new HowdahError(
        "CONF_BAD_VALUE",
        `${name} cannot be set to ${preview(value)}. Give a string, or use setInt, setBoolean or unset.`,
      );
    }
    this.put(name, { value, source, layer: "code" });
  }

  setIfUnset(name: string, value: string): void {
    if (this.getRaw(name) === undefined) this.set(name, value);
  }

  /** Forgets what files or code have set. A built-in default applies again. */
  unset(name: string): void {
    this.values.delete(currentName(name));
  }

  /** Sets a job definition's own properties: over the site files, but under `-conf`, `-D` and `set`. */
  applyJobDefaults(properties: Readonly<Record<string, string | number | boolean>>, source: string): void {
    for (const [name, value] of Object.entries(properties)) {
      this.put(name, { value: String(value), source, layer: "job" });
    }
  }

  /** Every name with its unexpanded value, in order of name. */
  *[Symbol.iterator](): Iterator<[string, string]> {
    const names = new Set([...declaredProperties().keys(), ...this.settings().keys()]);
    for (const name of [...names].sort()) {
      const value = this.getRaw(name);
      if (value !== undefined) yield [name, value];
    }
  }

  private put(name: string, setting: Setting): void {
    const key = currentName(name);
    if (key !== trim(name)) warn(`${trim(name)} is an old name. Its value goes to ${key}.`);
    const held = this.values.get(key);
    if (!held || LAYERS.indexOf(held.layer) <= LAYERS.indexOf(setting.layer)) this.values.set(key, setting);
  }

  private expanded(
    name: string,
    fallback: string | undefined,
    lookup: (variable: string) => string | undefined,
  ): string | undefined {
    const text = this.getRaw(name) ?? fallback;
    if (text === undefined || this.values.get(currentName(name))?.layer === "snapshot") return text;
    return expand(name, text, lookup);
  }
}

function currentName(name: string): string {
  const trimmed = trim(name);
  return replacementOf(trimmed) ?? trimmed;
}

function builtInDefault(name: string): string | undefined {
  return declaredProperties().get(name)?.default;
}
