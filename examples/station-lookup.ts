// Finds each weather station's highest reading, and looks its name up in a side file.
//   howdah example station-lookup -files names.tsv#stations readings/ out/
// A reading is "id<TAB>temperature", and a line of the side file is "id<TAB>name".
import { readFileSync } from "node:fs";
import { type Context, defineJob, keyValueTextInput, max, Reducer, t } from "howdah";

class NamingReducer extends Reducer<string, number> {
  private readonly names = new Map<string, string>();

  override setup(context: Context<string, number>): void {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(context.cacheFile("stations")));
    for (const [, id, name] of text.matchAll(/^([^\t\r\n]+)\t(.+)$/gm)) this.names.set(id!, name!);
  }

  reduce(id: string, readings: Iterable<number>, context: Context<string, number>): void {
    let highest = -Infinity;
    for (const reading of readings) highest = Math.max(highest, reading);
    if (!this.names.has(id)) context.counter("Stations", "Unknown").increment();
    context.write(this.names.get(id) ?? id, highest);
  }
}

export default defineJob({
  name: "highest reading by station name",
  input: keyValueTextInput(),
  key: t.text,
  value: t.double,
  mapper(id, reading, context) {
    if (reading.trim() === "" || Number.isNaN(Number(reading))) throw new Error("The reading is not a number.");
    context.write(id, Number(reading));
  },
  combiner: max,
  reducer: NamingReducer,
});
