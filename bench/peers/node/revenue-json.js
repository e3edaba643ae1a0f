// Adds up each product's revenue from a JSON Lines file, on one thread.
import { once } from "node:events";
import { createReadStream, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [input, output] = process.argv.slice(2);
const revenue = new Map();

const lines = createInterface({ input: createReadStream(input), crlfDelay: Infinity });
lines.on("line", (line) => {
  const { product, quantity, cents } = JSON.parse(line);
  revenue.set(product, (revenue.get(product) ?? 0) + quantity * cents);
});
await once(lines, "close");

writeFileSync(output, Array.from(revenue, ([product, cents]) => `${product}\t${cents}\n`).join(""));
