// A job's properties: which of several sources decides each value, and what that value is once expanded.
// The typed getters are in typed-values.ts.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { warn } from "../base/log.js";
import { expand } from "./expansion.js";
import { replacementOf } from "./old-names.js";
import { clientProperties } from "./properties/client.js";
import { declaredProperties } from "./properties/index.js";
import type { Property } from "./property.js";
import { findIn, searchPath } from "./search-path.js";
import { namesBuiltFromSecrets } from "./secrets.js";
import { TypedValues } from "./typed-values.js";
import { trim } from "./values.js";
import { readXmlFile, type XmlProperty } from "./xml-reader.js";
import { configurationXml } from "./xml-writer.js";

/** A value gives way to one from its own layer or a later one. A snapshot's values are expanded already. */
const LAYERS = ["snapshot", "site", "job", "resource", "code"] as const;

export interface Setting {
  readonly value: string;
  /** Where the value came from, in words: a file and line, or an option. */
  readonly source: string;
  readonly layer: (typeof LAYERS)[number];
}

const BUILT_IN_RESOURCE = /^(core|hdfs|mapred|yarn)-default\.xml$/;

/** What every configuration with defaults loads from the search path, if it is there. */
const defaultResources = ["core-site.xml", "hdfs-site.xml", "mapred-site.xml", "yarn-site.xml"];

export class Configuration extends TypedValues implements Iterable<[string, string]> {
  private readonly values: Map<string, Setting>;
  /** Where each final property was made so. */
  private readonly finals: Map<string, string>;
  private hasBuiltInDefaults: boolean;
  /** How many of the default resources have been loaded. Infinite where none is wanted. */
  private defaultsLoaded: number;

  /** Starts from the built-in defaults and the site files; or, given `false`, empty; or as a copy of another. */
  constructor(from: boolean | Configuration = true) {
    super();
    const other = typeof from === "boolean" ? undefined : from;
    this.values = new Map(other?.values);
    this.hasBuiltInDefaults = other?.hasBuiltInDefaults ?? from === true;
    this.finals = new Map(other?.finals);
    this.defaultsLoaded = other?.defaultsLoaded ?? (from ? 0 : Infinity);
  }

  /** Adds a file on the search path to the defaults of every configuration, including those that exist. */
  static addDefaultResource(name: string): void {
    if (BUILT_IN_RESOURCE.test(name) || defaultResources.includes(name)) return;
    if (!findIn(searchPath(), name)) {
      throw new HowdahError("CONF_NOT_FOUND", `${name} is in no folder of HADOOP_CONF_DIR or HADOOP_CLASSPATH.`);
    }
    defaultResources.push(name);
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
    const snapshot = Object.fromEntries([...this.settings().keys()].map((name) => [name, this.get(name)!]));
    // Once expanded, a value no longer shows that it took in a secret.
    const secrets = namesBuiltFromSecrets(this);
    const redacted = clientProperties.redactedProperties;
    if (secrets.length > 0) snapshot[redacted.name] = [...new Set([...this.read(redacted), ...secrets])].join(",");
    return snapshot;
  }

  /** What files or code have set, unexpanded, under current names. */
  settings(): ReadonlyMap<string, Setting> {
    this.loadDefaults();
    return this.values;
  }

  /**
   * Reads an XML file, whose values override those of earlier files. A name is looked for on the search path, then in
   * the working folder. A URL, an absolute path or one that starts with a dot is taken as it is.
   */
  addResource(resource: string | URL): void {
    const name = typeof resource === "string" ? resource : fileURLToPath(resource);
    if (BUILT_IN_RESOURCE.test(name)) {
      this.hasBuiltInDefaults = true;
      return;
    }
    const path = findIn(name.startsWith(".") ? [] : searchPath(), name) ?? resolve(name);
    this.loadDefaults();
    for (const property of readXmlFile(path)) this.putFromFile(property, "resource");
  }

  getFinalParameters(): Set<string> {
    this.loadDefaults();
    return new Set(this.finals.keys());
  }

  /** Writes every property, unexpanded, as a file that `addResource` and Hadoop can read. */
  writeXml(out: { write(text: string): unknown }): void {
    out.write(configurationXml(Object.fromEntries(this), this.getFinalParameters()));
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
    this.loadDefaults();
    this.values.delete(currentName(name));
  }

  /** Sets a job definition's own properties: over the site files, but under `-conf`, `-D` and `set`. */
  applyJobDefaults(properties: Readonly<Record<string, string | number | boolean>>, source: string): void {
    this.loadDefaults();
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

  /** Called on every use, because `addDefaultResource` may have added one since the last. */
  private loadDefaults(): void {
    while (this.defaultsLoaded < defaultResources.length) {
      const path = findIn(searchPath(), defaultResources[this.defaultsLoaded]!);
      if (path) for (const property of readXmlFile(path)) this.putFromFile(property, "site");
      this.defaultsLoaded++;
    }
  }

  private putFromFile({ name, value, hasEmptyValue, isFinal, place }: XmlProperty, layer: Setting["layer"]): void {
    const key = currentName(name);
    if (value !== undefined || (hasEmptyValue && this.values.has(key))) {
      this.put(name, { value: value ?? "", source: place, layer });
    } else if (hasEmptyValue && this.hasBuiltInDefaults && builtInDefault(key)) {
      warn(`${place}: ${name} has an empty <value>, so its default applies. To mean empty, write <property value="">.`);
    }
    if (isFinal && !this.finals.has(key)) this.finals.set(key, place);
  }

  private put(name: string, setting: Setting): void {
    const key = currentName(name);
    if (key !== trim(name)) warn(`${trim(name)} is an old name. Its value goes to ${key}.`);
    const held = this.values.get(key);
    if (held && LAYERS.indexOf(held.layer) > LAYERS.indexOf(setting.layer)) return;
    const finalIn = setting.layer === "code" ? undefined : this.finals.get(key);
    if (finalIn === undefined) this.values.set(key, setting);
    else if (held?.value !== setting.value)
      warn(`${key} is final in ${finalIn}, so ${setting.source} cannot change it.`);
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
