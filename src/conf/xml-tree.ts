// Parses the bytes of an XML file into elements. It opens nothing else: external entities are refused.
// What the elements mean is in xml-reader.ts.
import { createRequire } from "node:module";
import type * as Saxes from "saxes";
import { formatBytes, MB } from "../base/display.js";
import { errorMessage, HowdahError } from "../base/errors.js";

const MAX_DEPTH = 100;
const MAX_ENTITY_TEXT = 16 * MB;

export interface XmlElement {
  /** Without its namespace prefix. */
  readonly name: string;
  readonly attributes: Readonly<Record<string, { value: string }>>;
  readonly children: XmlElement[];
  /** All the text inside, with that of the children. */
  text: string;
  /** "file:line". */
  readonly place: string;
}

export function badXml(place: string, problem: string): HowdahError {
  return new HowdahError("CONF_BAD_XML", `${place}: ${problem}`);
}

/** The root element. `file` names the bytes in messages. */
export function parseXml(bytes: Uint8Array, file: string): XmlElement {
  const { SaxesParser } = createRequire(import.meta.url)("saxes") as typeof Saxes;
  const parser = new SaxesParser({ xmlns: true });
  const place = (): string => `${file}:${parser.line}`;
  const open: XmlElement[] = [{ name: "", attributes: {}, children: [], text: "", place: file }];
  const addText = (text: string): void => {
    open.at(-1)!.text += text;
  };
  const xml = decode(bytes, file);
  parser.on("error", (error) => {
    const line = lineOfBareAmpersand(xml.slice(0, parser.position));
    if (line) throw badXml(`${file}:${line}`, "This is not well-formed XML: write & as &amp;.");
    throw badXml(place(), `This is not well-formed XML: ${error.message.replace(/^\d+:\d+: /, "")}`);
  });
  parser.on("doctype", (doctype) => declareEntities(doctype, parser.ENTITIES, place));
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ local, attributes }) => {
    const element = { name: local, attributes, children: [], text: "", place: place() };
    open.at(-1)!.children.push(element);
    if (open.length > MAX_DEPTH) throw badXml(place(), `Elements may nest at most ${MAX_DEPTH} deep.`);
    open.push(element);
  });
  parser.on("closetag", () => addText(open.pop()!.text));
  parser.write(xml).close();
  return open[0]!.children[0]!;
}

/** The commonest slip, as in a URL. The parser notices it only at the next ";", which may be many lines on. */
function lineOfBareAmpersand(xml: string): number | undefined {
  for (const match of xml.matchAll(/<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|&(?!#?[\w.:-]+;)/gs)) {
    if (match[0] === "&") return xml.slice(0, match.index).split(/\r\n?|\n/).length;
  }
  return undefined;
}

function decode(bytes: Uint8Array, file: string): string {
  const encoding = statedEncoding(Buffer.from(bytes.subarray(0, 200)).toString("latin1"));
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw badXml(
      file,
      `It cannot be read as ${encoding} (${errorMessage(cause)}). ` +
        'Save it as UTF-8, or name its encoding in the first line: <?xml version="1.0" encoding="..."?>',
    );
  }
}

/** An XML file states its encoding by its first bytes, or else in its declaration (XML 1.0, appendix F). */
function statedEncoding(start: string): string {
  if (start.startsWith("\xff\xfe") || start.startsWith("<\0")) return "UTF-16LE";
  if (start.startsWith("\xfe\xff") || start.startsWith("\0<")) return "UTF-16BE";
  return /^<\?xml[^>]*\sencoding\s*=\s*["']([^"']*)/.exec(start)?.[1] ?? "UTF-8";
}

/** Adds the entities of a DOCTYPE that are plain text. Using any other is an error. */
function declareEntities(doctype: string, entities: Record<string, string>, place: () => string): void {
  let expanded = 0;
  const declarations = /<!--.*?-->|<!ENTITY\s+([^\s%]+)\s+(?:"([^"&<]*)"|'([^'&<]*)')?/gs;
  for (const [, name, doubleQuoted, singleQuoted] of doctype.matchAll(declarations)) {
    if (name === undefined || name in entities) continue;
    const text = doubleQuoted ?? singleQuoted;
    const get = (): string => {
      if (text === undefined) {
        throw badXml(
          place(),
          `The entity &${name}; is external or holds markup. Use xi:include or a variable instead.`,
        );
      }
      expanded += text.length;
      if (expanded > MAX_ENTITY_TEXT) throw badXml(place(), `Entities expand past ${formatBytes(MAX_ENTITY_TEXT)}.`);
      return text;
    };
    Object.defineProperty(entities, name, { get });
  }
}
