// Inputs of awkward shapes, 1 GB each.
import { join } from "node:path";
import { KB } from "../../src/base/display.js";
import { type Dataset, GB, stringLines, writeLines } from "./dataset.js";
import { Random } from "./random.js";

function lines(name: string, lineMaker: (random: Random) => (index: number) => string): Dataset {
  return {
    name,
    generate: (folder, scale) =>
      writeLines(join(folder, "lines.txt"), GB * scale, stringLines(lineMaker(new Random(9)))),
  };
}

function noise(random: Random, length: number): string {
  return Array.from({ length: length / 6 }, () => (random.bits() >>> 0).toString(36).padStart(6, "0").slice(-6)).join(
    "",
  );
}

const numbered = (number: number): string => String(number).padStart(12, "0").padEnd(99, ".");

export const ascending = lines("ascending", () => numbered);
export const descending = lines("descending", () => (index) => numbered(10 ** 11 - index));

/** A few sites and deep paths, so that keys agree in their first 40 to 70 bytes. */
export const urls = lines("urls", (random) => {
  const page = random.zipf(5_000_000);
  return () => {
    const id = page();
    return `https://www.shop-${id % 3}.example.com/catalogue/departments/${id % 7}/products/reviews?item=${id}`;
  };
});

/** A short key, a tab and 48 KB. */
export const largeValues = lines("large-values", (random) => {
  const body = noise(random, 48 * KB);
  return () => `${noise(random, 12)}\t${body}`;
});

/** Nine lines in ten have the same key. */
export const skewed = lines("skewed", (random) => (index) => {
  return `${random.below(10) > 0 ? "hot" : noise(random, 6)}\t${numbered(index).slice(0, 60)}`;
});

/** 100,000 files of 10 KB. The scale changes their number. */
export const manyFiles: Dataset = {
  name: "many-files",
  generate(folder, scale) {
    const random = new Random(9);
    const next = stringLines(() => Array.from({ length: 12 }, () => `w${random.below(50_000)}`).join(" "));
    for (let file = 0; file < 100_000 * scale; file++) writeLines(join(folder, `${file}.txt`), 10 * KB, next);
  },
};
