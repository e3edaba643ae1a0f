// The text of docs/properties.md, made from the property tables.
import { propertyTables } from "../src/conf/properties/index.js";
import type { Property } from "../src/conf/property.js";

const INTRODUCTION = `# Properties

<!-- \`npm run docs:properties\` writes this page from src/conf/properties/. -->

These are the properties that howdah reads. [Configuration](configuration.md) explains how to set them, and how each
type is written. A property with Hadoop's name has Hadoop's default, unless its row gives a reason.
`;

export function propertyReference(): string {
  const sections = Object.entries(propertyTables)
    .filter(([, table]) => Object.keys(table).length > 0)
    .map(([heading, table]) => section(heading, Object.values(table)));
  return [INTRODUCTION, ...sections].join("\n");
}

function section(heading: string, properties: Property<unknown>[]): string {
  const rows = properties.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map(row);
  return `## ${heading}\n\n| Property | Type | Default | Meaning |\n| --- | --- | --- | --- |\n${rows.join("")}`;
}

function row({ name, type, default: fallback, meaning, differs }: Property<unknown>): string {
  const notes = differs ? `${meaning} *Not Hadoop's default:* ${differs}` : meaning;
  const cells = [`\`${name}\``, type, shownDefault(fallback, type), notes];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |\n`;
}

function shownDefault(text: string | undefined, type: string): string {
  if (text === undefined) return "none";
  const items = type === "list" ? text.split(",") : [text];
  return items.map((item) => `\`${/^\S(.*\S)?$/.test(item) ? item : JSON.stringify(item)}\``).join(", ");
}
