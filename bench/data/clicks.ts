// A day of a web site's clicks, in no order, and the table of its users. Both are tab-separated.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Dataset, GB, stringLines, writeLines } from "./dataset.js";
import { Random } from "./random.js";
import { latinWords } from "./vocabulary.js";

const USERS = 1_000_000;
const PAGES = 50_000;
const DAY_START = Date.UTC(2024, 0, 15);
const DAY_MS = 86_400_000;
const SECTIONS = ["products", "search", "articles", "help", "account", "cart"];
const DEVICES = ["desktop", "mobile", "mobile", "tablet"];
const COUNTRIES = ["US", "CN", "IN", "DE", "BR", "JP", "GB", "FR", "NG", "MX", "ID", "CA"];

// The columns, as DuckDB declares them.
export const CLICK_COLUMNS = "id: 'VARCHAR', time: 'BIGINT', page: 'VARCHAR', status: 'INT', device: 'VARCHAR'";
export const USER_COLUMNS = "id: 'VARCHAR', name: 'VARCHAR', country: 'VARCHAR'";

/** User, time in milliseconds, page, status and device. Most users click a few times, and some thousands. */
export const clicks: Dataset = {
  name: "clicks",
  generate(folder, scale) {
    const random = new Random(6);
    const pages = latinWords(PAGES).map((word) => `/${random.pick(SECTIONS)}/${word}/${random.below(100_000)}`);
    const nextPage = random.zipf(PAGES);
    const click = (): string => {
      const user = userId(Math.floor(USERS * scale * random.fraction() ** 2));
      const status = random.below(50) === 0 ? 404 : 200;
      return `${user}\t${DAY_START + random.below(DAY_MS)}\t${pages[nextPage()]}\t${status}\t${random.pick(DEVICES)}`;
    };
    writeLines(join(folder, "clicks.tsv"), GB * scale, stringLines(click));
  },
};

/** User, name and country. One in ten of those who click is missing. */
export const users: Dataset = {
  name: "users",
  generate(folder, scale) {
    const random = new Random(7);
    const names = latinWords(20_000);
    const lines: string[] = [];
    for (let user = 0; user < USERS * scale; user++) {
      if (random.below(10) > 0) lines.push(`${userId(user)}\t${random.pick(names)}\t${random.pick(COUNTRIES)}\n`);
    }
    writeFileSync(join(folder, "users.tsv"), lines.join(""));
  },
};

/** Multiplying by an odd number keeps users distinct, and scatters the busy ones over the key range. */
function userId(user: number): string {
  return `u${(Math.imul(user + 1, 0x9e3779b1) >>> 0).toString(36)}`;
}
