// Data and jobs that the engine was not tuned on, through the command line and through the library.
import { clicks } from "../data/clicks.js";
import type { Dataset } from "../data/dataset.js";
import { records } from "../data/records.js";
import { ascending, descending, largeValues, manyFiles, skewed, urls } from "../data/shapes.js";
import { documents, words } from "../data/text.js";
import { howdah, howdahLibrary } from "../engines/howdah.js";
import type { Row, Suite } from "../row.js";

function row(name: string, title: string, job: string, input: Dataset, ...options: string[]): Row {
  const contenders = [howdah(job, [input], ...options), howdahLibrary(job, [input], ...options)];
  return { name, title, contenders, floors: {} };
}

const sorted = (...args: Parameters<typeof row>): Row => ({ ...row(...args), sorted: true });

export const shapes: Suite = {
  name: "shapes",
  title: "Other shapes of data and code, 1 GB each",
  onRequest: true,
  rows: [
    row("long-lines", "Word count, lines of 3 KB", "word-count.ts", documents),
    row("hand-written", "Word count, hand-written combiner", "shapes.ts#handWritten", words),
    row("no-combiner", "Word count, no combiner", "shapes.ts#noCombiner", words),
    row("async", "Word count, async mapper and reducer", "shapes.ts#asynchronous", words),
    row("classes", "Word count, classes", "shapes.ts#classes", words),
    row("many-reducers", "Word count, 1,000 reducers", "word-count.ts", words, "-Dmapreduce.job.reduces=1000"),
    row("many-files", "Word count, 100,000 files", "word-count.ts", manyFiles),
    row("count-urls", "Count of URLs", "shapes.ts#countLines", urls),
    sorted("sort-urls", "Sort of URLs", "sort.ts", urls),
    sorted("ascending", "Sort of sorted lines", "sort.ts", ascending),
    sorted("descending", "Sort of reversed lines", "sort.ts", descending),
    sorted("comparator", "Sort by a comparator", "shapes.ts#byComparator", records),
    sorted("large-values", "Sort, values of 48 KB", "shapes.ts#byKey", largeValues),
    row("skew", "Sort, one key in nine records of ten", "shapes.ts#byKey", skewed),
    row("json-values", "Group, `t.json` values", "shapes.ts#jsonValues", clicks),
    row("map-only", "Filter, no reducer", "shapes.ts#mapOnly", clicks),
  ],
};
