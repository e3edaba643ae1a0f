// Writes properties as a configuration file that Hadoop and xml-reader.ts both read back unchanged.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what must be escaped
import { HowdahError } from "../base/errors.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const ESCAPED = /[&<>\x01-\x08\x0b-\x1f\x7f-\x9f\u2028]/g;
const NOT_IN_XML = /[\0\ufffe\uffff\p{Surrogate}]/u;
/** A reference to a control character, such as Hive's separator \x01, which only XML 1.1 allows. */
const NEEDS_XML_1_1 = /&#x(?:[1-8bcef]|1[\da-f]);/;

export function configurationXml(
  properties: Readonly<Record<string, string>>,
  finalNames: ReadonlySet<string> = new Set(),
): string {
  const body = Object.entries(properties)
    .map(([name, value]) => propertyXml(name, value, finalNames.has(name)))
    .join("");
  const version = NEEDS_XML_1_1.test(body) ? "1.1" : "1.0";
  return `<?xml version="${version}" encoding="UTF-8"?>\n<configuration>\n${body}</configuration>\n`;
}

function propertyXml(name: string, value: string, isFinal: boolean): string {
  if (NOT_IN_XML.test(name) || NOT_IN_XML.test(value)) {
    throw new HowdahError(
      "CONF_BAD_VALUE",
      `${name} holds a character that XML cannot store, such as NUL. Encode the value, for instance as JSON.`,
    );
  }
  // Hadoop skips an empty element, but reads an empty attribute.
  const start = value === "" ? '<property value="">' : "<property>";
  const final = isFinal ? "<final>true</final>" : "";
  return `  ${start}<name>${escaped(name)}</name><value>${escaped(value)}</value>${final}</property>\n`;
}

function escaped(text: string): string {
  return text.replace(ESCAPED, (character) => ENTITIES[character] ?? `&#x${character.charCodeAt(0).toString(16)};`);
}
