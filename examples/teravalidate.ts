// Counts the lines that are out of order, and gives a checksum that sorting does not change.
import { crc32 } from "node:zlib";
import { type Context, defineJob, type Infer, Mapper, t } from "howdah";

const summary = t.struct({ first: t.text, last: t.text, rows: t.long, misordered: t.long, checksum: t.long });
type Summary = Infer<typeof summary>;

/** The summary of one stretch of lines followed by another. teragen's keys are ASCII, so `>` has their order. */
function concat(a: Summary | undefined, b: Summary): Summary {
  if (!a) return b;
  return {
    first: a.first,
    last: b.last,
    rows: a.rows + b.rows,
    misordered: a.misordered + b.misordered + Number(a.last > b.first),
    checksum: (a.checksum + b.checksum) % 2 ** 48,
  };
}

class Summarize extends Mapper<number, string, null, Summary> {
  private split: Summary | undefined;

  map(_offset: number, line: string): void {
    const key = line.split("\t", 1)[0]!;
    this.split = concat(this.split, { first: key, last: key, rows: 1, misordered: 0, checksum: crc32(line) });
  }

  override cleanup(context: Context<null, Summary>): void {
    if (this.split) context.write(null, this.split);
  }
}

export default defineJob({
  name: "teravalidate",
  key: t.null,
  value: summary,
  outputKey: t.text,
  outputValue: t.long,
  mapper: Summarize,
  // Values arrive in input order, so this sees the splits' ends as they meet in the files.
  reducer(_nothing, splits, context) {
    let whole: Summary | undefined;
    for (const split of splits) whole = concat(whole, split);
    for (const name of ["rows", "misordered", "checksum"] as const) context.write(name, whole![name]);
  },
});
