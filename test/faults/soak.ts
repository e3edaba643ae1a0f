// `npm run soak -- [FIRST [LAST]]`: runs the fault trials of seeds 1 to 1,000, or of those given, and tallies the endings.
import { trialOf } from "./faults.js";
import { runTrial } from "./trial.js";

const [first = 1, last = process.argv[2] ? first : 1000] = process.argv.slice(2).map(Number);
const tally = new Map<string, number>();

for (let seed = first; seed <= last; seed++) {
  let ending = "WRONG";
  try {
    const result = runTrial(trialOf(seed));
    ending = result.ending;
    console.log(
      [seed, result.struck.join(" + ") || "no fault struck", ending, result.ranAgain ? "ran again" : ""].join("\t"),
    );
  } catch (error) {
    console.log(`${seed}\t${ending}`, error);
    process.exitCode = 1;
  }
  tally.set(ending, (tally.get(ending) ?? 0) + 1);
}
console.table(Object.fromEntries(tally));
