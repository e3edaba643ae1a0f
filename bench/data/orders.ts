// A shop's order lines, as JSON Lines and as CSV with a header.
import { join } from "node:path";
import { type Dataset, GB, stringLines, writeLines } from "./dataset.js";
import { Random } from "./random.js";
import { latinWords } from "./vocabulary.js";

const PRODUCTS = 100_000;
const CITIES = ["London", "São Paulo", "Portland, OR", "Lagos", "Mumbai", "Berlin", "Toronto", "Osaka", "Paris, TX"];
const COLUMNS = ["id", "time", "customer", "product", "title", "city", "quantity", "cents", "gift"] as const;

type Order = Record<(typeof COLUMNS)[number], string | number | boolean>;

export const ordersAsJsonLines: Dataset = {
  name: "orders-jsonl",
  generate(folder, scale) {
    const order = orders();
    const line = (index: number): string => JSON.stringify(order(index));
    writeLines(join(folder, "orders.jsonl"), GB * scale, stringLines(line));
  },
};

/** Some fields are quoted and hold commas or quotes. None holds a newline, which Spark's `textFile` cannot read. */
export const ordersAsCsv: Dataset = {
  name: "orders-csv",
  generate(folder, scale) {
    const order = orders();
    const line = (index: number): string => (index === 0 ? COLUMNS : Object.values(order(index))).map(csvField).join();
    writeLines(join(folder, "orders.csv"), GB * scale, stringLines(line));
  },
};

function orders(): (id: number) => Order {
  const random = new Random(8);
  const words = latinWords(20_000);
  const products = Array.from({ length: PRODUCTS }, (_, index) => ({
    code: `SKU-${100_000 + ((index * 7919) % 900_000)}`,
    title: `${random.pick(words)} ${random.pick(words)}${random.below(20) === 0 ? ' 24"' : ""}`,
    cents: 99 + 100 * random.below(200),
  }));
  const nextProduct = random.zipf(PRODUCTS);
  const times = Array.from({ length: 86_400 }, (_, second) => new Date(Date.UTC(2024, 0, 15, 0, 0, second)).toJSON());
  return (id) => {
    const { code, title, cents } = products[nextProduct()]!;
    return {
      id,
      time: times[Math.floor(id / 200) % times.length]!,
      customer: `c${random.below(1_000_000)}`,
      product: code,
      title,
      city: random.pick(CITIES),
      quantity: 1 + random.below(5),
      cents,
      gift: random.below(10) === 0,
    };
  };
}

function csvField(value: string | number | boolean): string {
  return typeof value === "string" && /[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : String(value);
}
