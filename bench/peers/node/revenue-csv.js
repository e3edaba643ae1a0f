// Adds up each product's revenue from a CSV file that has no newlines in its fields, on one thread.
import { once } from "node:events";
import { createReadStream, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [input, output] = process.argv.slice(2);
const revenue = new Map();
let columns;

const lines = createInterface({ input: createReadStream(input), crlfDelay: Infinity });
lines.on("line", (line) => {
  const fields = splitFields(line);
  if (!columns) {
    columns = Object.fromEntries(fields.map((name, index) => [name, index]));
    return;
  }
  const product = fields[columns.product];
  revenue.set(product, (revenue.get(product) ?? 0) + Number(fields[columns.quantity]) * Number(fields[columns.cents]));
});
await once(lines, "close");

writeFileSync(output, Array.from(revenue, ([product, cents]) => `${product}\t${cents}\n`).join(""));

function splitFields(line) {
  const pieces = line.split(",");
  if (!line.includes('"')) return pieces;
  const fields = [];
  for (let i = 0; i < pieces.length; i++) {
    let field = pieces[i];
    if (field.startsWith('"')) {
      // An odd number of quotes so far means that the comma was inside the field.
      while (field.split('"').length % 2 === 0 && i + 1 < pieces.length) field += `,${pieces[++i]}`;
      field = field.slice(1, -1).replaceAll('""', '"');
    }
    fields.push(field);
  }
  return fields;
}
