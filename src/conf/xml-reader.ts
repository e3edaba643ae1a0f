// Reads the properties of a Hadoop configuration file, with those of the local files that it includes.
import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { formatBytes, MB, preview } from "../base/display.js";
import { errorCode, errorMessage, HowdahError } from "../base/errors.js";
import { warn } from "../base/log.js";
import { findIn, searchPath } from "./search-path.js";
import { trim } from "./values.js";
import { badXml, parseXml, type XmlElement } from "./xml-tree.js";

/** For a file together with all that it includes. */
const MAX_BYTES = 64 * MB;
const MAX_FILES = 1000;

const PROPERTY_PARTS = ["name", "value", "final", "description", "source", "tag"];

export interface XmlProperty {
  readonly name: string;
  /** Undefined if it has no value, or an empty <value>, which Hadoop's own files use for "none". */
  readonly value: string | undefined;
  readonly hasEmptyValue: boolean;
  readonly isFinal: boolean;
  /** "file:line". */
  readonly place: string;
}

/** The properties of the file at the absolute `path`, in order. */
export function readXmlFile(path: string): XmlProperty[] {
  const including: string[] = [];
  let files = 0;
  let bytes = 0;

  function read(file: string): XmlProperty[] {
    bytes += attempt(file, () => statSync(file).size);
    if (++files > MAX_FILES || bytes > MAX_BYTES) {
      throw badXml(path, `With its includes, it may take at most ${formatBytes(MAX_BYTES)} and ${MAX_FILES} files.`);
    }
    including.push(file);
    const root = parseXml(
      attempt(file, () => readFileSync(file)),
      file,
    );
    const properties = propertiesIn(root, include);
    including.pop();
    return properties;
  }

  function include(element: XmlElement): XmlProperty[] {
    const href = includedName(element);
    // Hadoop resolves against the outermost file, and the XInclude standard against the innermost.
    const file = findIn([dirname(path), dirname(including.at(-1)!), ...searchPath()], href);
    if (file && including.includes(file)) throw badXml(element.place, `${href} ends up including itself.`);
    if (file) return read(file);
    const fallback = element.children.find((child) => child.name === "fallback");
    if (fallback) return propertiesIn(fallback, include);
    throw badXml(element.place, `The included file ${href} does not exist. Correct the href, or add an xi:fallback.`);
  }

  return read(path);
}

/** The values in a file that `configurationXml` or Hadoop wrote, such as a job's `_conf.xml`. It may include nothing. */
export function parseConfigurationXml(bytes: Uint8Array, file: string): Record<string, string> {
  const properties = propertiesIn(parseXml(bytes, file), ({ place }) => {
    throw badXml(place, "A job's configuration cannot include other files.");
  });
  return Object.fromEntries(properties.map(({ name, value }) => [name, value ?? ""]));
}

function attempt<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    if (errorCode(cause) === "ENOENT") {
      throw new HowdahError("CONF_NOT_FOUND", `The configuration file ${file} does not exist.`, { cause });
    }
    const reason = errorCode(cause) === "EISDIR" ? "it is a folder. Name an XML file in it." : errorMessage(cause);
    throw new HowdahError("CONF_UNREADABLE", `The configuration file ${file} cannot be read: ${reason}`, { cause });
  }
}

function includedName({ attributes, place }: XmlElement): string {
  const href = attributes.href?.value;
  if (!href || attributes.xpointer || attributes.parse?.value === "text") {
    throw badXml(place, "An xi:include needs an href, and takes that whole file, as XML.");
  }
  if (/^file:(\/\/\/|\/(?!\/))/i.test(href)) return fileURLToPath(href);
  if (!/^[a-z][\w+.-]+:\//i.test(href)) return href;
  throw badXml(place, `Only local files can be included. Copy ${href} beside this file.`);
}

function propertiesIn(element: XmlElement, include: (element: XmlElement) => XmlProperty[]): XmlProperty[] {
  if (element.name === "include") return include(element);
  if (element.name === "property") return propertyOf(element);
  const stray = element.children.find((child) => /^(name|value)$/i.test(child.name)) ?? element.attributes.value;
  if (stray) throw badXml(element.place, `A name and a value belong in <property>, not in <${element.name}>.`);
  return element.children.flatMap((child) => propertiesIn(child, include));
}

function propertyOf({ children, attributes, place }: XmlElement): XmlProperty[] {
  const child = (part: string): string | undefined => children.findLast(({ name }) => name === part)?.text;
  const part = (name: string): string | undefined => child(name) || attributes[name]?.value;
  const name = trim(part("name") ?? "");
  const value = part("value");
  for (const unknown of children.filter((element) => !PROPERTY_PARTS.includes(element.name))) {
    const problem = `<${unknown.name}> is not part of a property, which has <name>, <value>, <final> and <description>.`;
    // Real files have slips such as <decription>, so only one that would lose a setting is an error.
    const takesValuesPlace = value === undefined && /^v/i.test(unknown.name);
    if (!name || takesValuesPlace || /^(property|include)$/.test(unknown.name)) throw badXml(unknown.place, problem);
    warn(`${unknown.place}: ${problem}`);
  }
  if (!name) {
    if (value) warn(`${place}: This property has no name, so it is left out.`);
    return [];
  }
  const final = trim(part("final") ?? "").toLowerCase();
  if (!["", "true", "false"].includes(final)) warn(`${place}: ${name} is not final: ${preview(final)} is not "true".`);
  return [
    { name, value, hasEmptyValue: value === undefined && child("value") === "", isFinal: final === "true", place },
  ];
}
