// Invented words with the lengths and letter frequencies of real ones, commonest first.
import { Random } from "./random.js";

// Each letter appears about as often as in 100 letters of English.
const LETTERS = "eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnssssssrrrrrrhhhhhhddddllllcccuuummwwffggyyppbvkjxqz";
const FIRST_HAN = 0x4e00;
const HAN_RANGE = 0x5200;
const HAN_IN_USE = 6000;

/** As in English, the commonest words have two or three letters, and rare ones about ten. */
export function latinWords(count: number): string[] {
  const random = new Random(1);
  return distinctWords(count, (rank) => {
    const length = (1.5 + 0.45 * Math.log2(rank + 2)) * (0.6 + 0.8 * random.fraction());
    return spell(Math.round(length), () => random.pick(LETTERS));
  });
}

/** As in segmented Chinese, the commonest words have one character, most have two, and rare ones up to four. */
export function chineseWords(count: number): string[] {
  const random = new Random(2);
  const characters = Array.from({ length: HAN_IN_USE }, () => String.fromCharCode(FIRST_HAN + random.below(HAN_RANGE)));
  const character = random.zipf(HAN_IN_USE);
  return distinctWords(count, (rank) => {
    const length = 1 + Math.floor(0.18 * Math.log2(rank + 2) * random.fraction() + 0.3);
    return spell(length, () => characters[character()]!);
  });
}

function distinctWords(count: number, invent: (rank: number) => string): string[] {
  const words = new Set<string>();
  while (words.size < count) words.add(invent(words.size));
  return [...words];
}

function spell(length: number, nextCharacter: () => string): string {
  let word = "";
  while (word.length < length) word += nextCharacter();
  return word;
}
