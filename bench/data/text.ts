// Text whose words follow Zipf's law over a vocabulary of 500,000, with one space between words.
import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { KB, MB } from "../../src/base/display.js";
import { type Dataset, GB, type LineSource, writeLines } from "./dataset.js";
import { Random } from "./random.js";
import { chineseWords, latinWords } from "./vocabulary.js";

const VOCABULARY = 500_000;
const SMALL_FILES = 10_000;
const SPACE = 0x20;
const NEWLINE = 0x0a;

export const words = textFile("words", (scale) => GB * scale, latinWords);
export const pairWords = textFile("pair-words", (scale) => 256 * MB * scale, latinWords);
export const chinese = textFile("chinese", (scale) => 256 * MB * scale, chineseWords);
export const tiny = textFile("tiny", () => 10 * KB, latinWords);

/** 64 MB in 10,000 files. The scale changes their number, not their size. */
export const smallFiles: Dataset = {
  name: "small-files",
  generate(folder, scale) {
    const random = new Random(4);
    const lines = proseLines(latinWords(VOCABULARY), 4, 20);
    for (let file = 0; file < SMALL_FILES * scale; file++) {
      const bytes = ((64 * MB) / SMALL_FILES) * (0.25 + 1.5 * random.fraction());
      writeLines(join(folder, `${String(file).padStart(6, "0")}.txt`), bytes, lines);
    }
  },
};

/** The bytes of `smallFiles` in one file. */
export const smallFilesJoined: Dataset = {
  name: "small-files-joined",
  generate(folder, scale) {
    smallFiles.generate(folder, scale);
    for (const name of readdirSync(folder).sort()) {
      appendFileSync(join(folder, "text.txt"), readFileSync(join(folder, name)));
      rmSync(join(folder, name));
    }
  },
};

/** One document a line: its number, a tab, and 100 to 900 words. */
export const documents: Dataset = {
  name: "documents",
  generate(folder, scale) {
    const body = proseLines(latinWords(VOCABULARY), 100, 900);
    let id = 0;
    writeLines(join(folder, "documents.tsv"), GB * scale, (buffer, start) =>
      body(buffer, start + buffer.write(`${id++}\t`, start)),
    );
  },
};

/** In four files, so that even a little keeps several cores busy. */
export function textInParts(megabytes: number): Dataset {
  return {
    name: `parts-${megabytes}`,
    generate(folder, scale) {
      const lines = proseLines(latinWords(VOCABULARY), 4, 20);
      for (let part = 0; part < 4; part++) writeLines(join(folder, `${part}.txt`), (megabytes * MB * scale) / 4, lines);
    },
  };
}

function textFile(name: string, bytes: (scale: number) => number, vocabulary: (count: number) => string[]): Dataset {
  return {
    name,
    generate: (folder, scale) =>
      writeLines(join(folder, "text.txt"), bytes(scale), proseLines(vocabulary(VOCABULARY), 4, 20)),
  };
}

function proseLines(vocabulary: string[], fewestWords: number, mostWords: number): LineSource {
  const random = new Random(3);
  const nextRank = random.zipf(vocabulary.length);
  // A slot of 16 bytes for each word and the spaces after it, so that a word is copied as two 8-byte numbers.
  // UTF-8 text never spells a NaN, whose bits a copy may change.
  const slots = Buffer.alloc(16 * vocabulary.length, SPACE);
  const lengths = Uint8Array.from(vocabulary, (word, rank) => slots.write(word, 16 * rank, 15));
  const from = new DataView(slots.buffer, slots.byteOffset);
  return (buffer, start) => {
    const to = new DataView(buffer.buffer, buffer.byteOffset);
    let end = start;
    for (let left = fewestWords + random.below(mostWords - fewestWords + 1); left > 0; left--) {
      const rank = nextRank();
      to.setFloat64(end, from.getFloat64(16 * rank));
      to.setFloat64(end + 8, from.getFloat64(16 * rank + 8));
      end += lengths[rank]! + 1;
    }
    buffer[end - 1] = NEWLINE;
    return end;
  };
}
