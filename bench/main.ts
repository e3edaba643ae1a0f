// `npm run bench`: reads the command line, runs the chosen rows and prints the report. docs/benchmarks.md has the method.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { CACHE } from "./cache.js";
import { datasetFolder } from "./data/dataset.js";
import { describeHardware } from "./machine.js";
import { measure, type Settings } from "./measure.js";
import { describeUsage, markdown, type Report } from "./report.js";
import { judge, type Outcome, type RowResult, summarise } from "./results.js";
import { type Contender, type Engine, labelOf, type Row, type Suite } from "./row.js";
import { type Selection, select } from "./select.js";
import { SUITES } from "./suites/index.js";

interface Options extends Selection, Settings {
  json: string;
  generate?: boolean;
}

const rowNames = SUITES.flatMap((suite) => [suite.name, ...suite.rows.map((row) => row.name)]);
const engineNames = enginesOf(SUITES).map((engine) => engine.name);
const outcomes = new Map<Contender, Outcome>();

const program = new Command("npm run bench --")
  .description("Runs howdah and its peers on the same files, and prints Markdown tables of the results.")
  .option("--rows <names>", "rows or suites, separated by commas (default: all)", listOf(rowNames))
  .option("--engines <names>", `any of ${engineNames.join(", ")} (default: all)`, listOf(engineNames))
  .option("--scale <factor>", "multiplies the inputs' sizes: 0.02 for a quick try, 10 for 10 GB", positiveNumber, 1)
  .option("--repeats <count>", "runs of each engine (default: 5 under 1 s, 3 under 4 s, else 1)", positiveNumber)
  .option("--json <file>", "where every run's figures go", join(CACHE, "results.json"))
  .option("--generate", "only generate the inputs, and print their folders")
  .addHelpText("after", `\n${SUITES.map(describeSuite).join("\n")}\n\nInputs are kept in ${join(CACHE, "data")}.`)
  .parse();

const options = program.opts<Options>();
const chosen = select(SUITES, options);
if (chosen.length === 0) program.error("error: none of those engines runs any of those rows");
await (options.generate ? generateInputs(chosen) : runSuites(chosen));

async function generateInputs(suites: Suite[]): Promise<void> {
  for (const dataset of new Set(contendersOf(suites).flatMap((contender) => contender.inputs))) {
    console.log(await datasetFolder(dataset, options.scale));
  }
}

async function runSuites(suites: Suite[]): Promise<void> {
  const report: Report = {
    command: ["npm run bench", process.argv.slice(2).join(" ")].filter(Boolean).join(" -- "),
    hardware: describeHardware(),
    versions: [...new Set(await Promise.all(enginesOf(suites).map((engine) => engine.version())))],
    scale: options.scale,
    suites: [],
  };
  mkdirSync(dirname(options.json), { recursive: true });
  for (const suite of suites) {
    const rows: RowResult[] = [];
    report.suites.push({ title: suite.title, rows });
    for (const row of suite.rows) {
      rows.push(await runRow(row));
      // After every row, so that an interrupted run keeps what it has measured.
      writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
    }
  }
  process.stdout.write(markdown(report));
}

async function runRow(row: Row): Promise<RowResult> {
  console.error(row.name);
  const rowOutcomes: Outcome[] = [];
  for (const contender of row.contenders) {
    const outcome = outcomes.get(contender) ?? (await outcomeOf(contender));
    outcomes.set(contender, outcome);
    rowOutcomes.push(outcome);
    const { label } = outcome;
    console.error(
      `  ${label.padEnd(20)}${"runs" in outcome ? describeUsage(summarise(label, outcome.runs)) : "failed"}`,
    );
  }
  const result = judge(row, rowOutcomes, options.scale);
  for (const problem of result.problems) console.error(problem);
  if (result.problems.length > 0) process.exitCode = 1;
  return result;
}

async function outcomeOf(contender: Contender): Promise<Outcome> {
  const label = labelOf(contender);
  try {
    return { label, runs: await measure(contender, options) };
  } catch (error) {
    return { label, error: (error as Error).message };
  }
}

function contendersOf(suites: Suite[]): Contender[] {
  return suites.flatMap((suite) => suite.rows).flatMap((row) => row.contenders);
}

function enginesOf(suites: Suite[]): Engine[] {
  return [...new Set(contendersOf(suites).map((contender) => contender.engine))];
}

function describeSuite({ name, rows }: Suite): string {
  return [`Suite ${name}:`, ...rows.map((row) => `  ${row.name.padEnd(19)}${row.title}`)].join("\n");
}

function listOf(known: string[]): (text: string) => string[] {
  return (text) => {
    const names = text.split(",");
    if (names.every((name) => known.includes(name))) return names;
    throw new InvalidArgumentError(`Choose from ${known.join(", ")}.`);
  };
}

function positiveNumber(text: string): number {
  const number = Number(text);
  if (number > 0 && Number.isFinite(number)) return number;
  throw new InvalidArgumentError("Give a number above 0.");
}
