// Labels lines of id<TAB>text with bayes-train's output: -files FOLDER#model
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Context, defineJob, keyValueTextInput, Mapper, t } from "howdah";
import { DOCUMENTS, wordsOf } from "./bayes-train.js";

interface Label {
  documents: number;
  words: number;
  readonly counts: Map<string, number>;
}

function* readModel(folder: string): Iterable<{ key: [label: string, word: string]; value: number }> {
  for (const name of readdirSync(folder).filter((file) => file.startsWith("part-"))) {
    for (const line of readFileSync(join(folder, name), "utf8").split("\n")) if (line) yield JSON.parse(line);
  }
}

class Classifier extends Mapper<string, string, string, string> {
  private readonly labels = new Map<string, Label>();
  private readonly vocabulary = new Set<string>();

  override setup(context: Context<string, string>): void {
    for (const {
      key: [name, word],
      value: count,
    } of readModel(context.cacheFile("model"))) {
      const label = this.labels.get(name) ?? { documents: 0, words: 0, counts: new Map() };
      this.labels.set(name, label);
      if (word === DOCUMENTS) {
        label.documents = count;
      } else {
        label.words += count;
        label.counts.set(word, count);
        this.vocabulary.add(word);
      }
    }
  }

  map(id: string, text: string, context: Context<string, string>): void {
    if (!id) return;
    const known = wordsOf(text).filter((word) => this.vocabulary.has(word));
    let best = { name: "", score: -Infinity };
    for (const [name, { documents, words, counts }] of this.labels) {
      // Logarithms keep a long product from reaching zero. Adding one does that for a word that the label lacks.
      let score = Math.log(documents);
      for (const word of known) score += Math.log(((counts.get(word) ?? 0) + 1) / (words + this.vocabulary.size));
      if (score > best.score || (score === best.score && name < best.name)) best = { name, score };
    }
    context.write(id, best.name);
  }
}

export default defineJob({
  name: "naive Bayes: classify",
  input: keyValueTextInput(),
  key: t.text,
  value: t.text,
  mapper: Classifier,
  conf: { "mapreduce.job.reduces": 0 },
});
