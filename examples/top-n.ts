// Keeps the lines of name<TAB>number with the largest numbers: -D top.n=10
import { type Context, defineJob, keyValueTextInput, Mapper, Reducer, t } from "howdah";

type Entry = [score: number, name: string];

/** The overall best are among each task's best, so only those are shuffled. */
class Best extends Mapper<string, string, Entry, null> {
  private n = 0;
  private best: Entry[] = [];

  override setup({ conf }: Context<Entry, null>): void {
    this.n = conf.getInt("top.n", 10);
  }

  map(name: string, number: string): void {
    if (number.trim() === "" || Number.isNaN(Number(number))) throw new Error(`${name} has no number after its tab`);
    this.best.push([Number(number), name]);
    if (this.best.length >= 2 * this.n) this.trim();
  }

  override cleanup(context: Context<Entry, null>): void {
    for (const entry of this.best) context.write(entry, null);
  }

  /** In the key's order, where text goes by its UTF-8 bytes. */
  private trim(): void {
    this.best.sort((a, b) => b[0] - a[0] || Buffer.from(a[1]).compare(Buffer.from(b[1])));
    this.best = this.best.slice(0, this.n);
  }
}

class First extends Reducer<Entry, null, string, string> {
  private left = 0;

  override setup({ conf }: Context<string, string>): void {
    this.left = conf.getInt("top.n", 10);
  }

  reduce([score, name]: Entry, repeats: Iterable<null>, context: Context<string, string>): void {
    for (const _ of repeats) if (this.left-- > 0) context.write(name, String(score));
  }
}

export default defineJob({
  name: "top N",
  input: keyValueTextInput(),
  key: t.tuple(t.desc(t.double), t.text),
  value: t.null,
  outputKey: t.text,
  outputValue: t.text,
  mapper: Best,
  partitioner: () => 0,
  reducer: First,
});
