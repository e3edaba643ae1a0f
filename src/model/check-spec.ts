// Checks a job definition at run time, for JavaScript users and for what types cannot say.
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { Mapper, Reducer } from "./context.js";
import type { JobDefinition } from "./definition.js";
import { needsNumbers } from "./folds.js";
import { isDataType, isNumeric, isTuple } from "./types/data-type.js";

type Rule = readonly [expected: string, accepts: (value: unknown) => boolean];

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function code(base: typeof Mapper | typeof Reducer, name: string): Rule {
  return [
    `a function, or a class that extends ${name}`,
    (value) => typeof value === "function" && (value.prototype instanceof base || !/^class\b/.test(String(value))),
  ];
}

const type: Rule = ["a type such as t.text or t.json()", isDataType];
const callback: Rule = ["a function", (value) => typeof value === "function"];
const input: Rule = ["a format such as textInput()", (value) => isObject(value) && "read" in value];
const mapper = code(Mapper, "Mapper");
const reducer = code(Reducer, "Reducer");
const isSource = (value: unknown): boolean => isObject(value) && input[1](value.input) && mapper[1](value.mapper);

const RULES: Record<keyof JobDefinition & string, Rule> = {
  name: ["a string", (value) => typeof value === "string"],
  input,
  inputs: ["an object of { input, mapper } pairs", (value) => isObject(value) && Object.values(value).every(isSource)],
  output: ["a format such as textOutput()", (value) => isObject(value) && "prepare" in value],
  outputs: ["an array of namedOutput(...)", (value) => Array.isArray(value) && value.every(isObject)],
  key: type,
  value: type,
  outputKey: type,
  outputValue: type,
  mapper,
  combiner: reducer,
  reducer,
  partitioner: callback,
  groupBy: ["a number of fields", Number.isInteger],
  sortComparator: callback,
  groupingComparator: callback,
  totalOrder: ["true or false", (value) => typeof value === "boolean"],
  conf: ["an object of properties", isObject],
};

const EXCLUSIVE = [
  ["inputs", "input"],
  ["inputs", "mapper"],
  ["groupBy", "groupingComparator"],
  ["totalOrder", "partitioner"],
] as const;

function refuse(problem: string): never {
  throw new HowdahError("BAD_JOB", `defineJob: ${problem}`);
}

export function checkSpec(job: JobDefinition): void {
  for (const [field, value] of Object.entries({ key: undefined, value: undefined, ...(job as object) })) {
    if (!Object.hasOwn(RULES, field)) refuse(`\`${field}\` is not one of ${Object.keys(RULES).join(", ")}.`);
    const [expected, accepts] = RULES[field as keyof typeof RULES];
    const leftOut = value === undefined && field !== "key" && field !== "value";
    if (!leftOut && !accepts(value)) refuse(`\`${field}\` must be ${expected}, but is ${preview(value)}.`);
  }
  for (const [one, other] of EXCLUSIVE) {
    if (job[one] && job[other]) refuse(`give \`${one}\` or \`${other}\`, not both.`);
  }
  if (job.groupBy !== undefined && !(isTuple(job.key) && job.groupBy >= 1 && job.groupBy <= job.key.fields.length)) {
    refuse(`\`groupBy: ${job.groupBy}\` counts leading fields of a t.tuple key, but the key is ${job.key.name}.`);
  }
  if ((needsNumbers(job.combiner) || needsNumbers(job.reducer)) && !isNumeric(job.value)) {
    refuse(`sum, min and max need a number type as \`value\`, not ${job.value.name}. Use fold((a, b) => ...).`);
  }
  const names = job.outputs?.map(({ name }) => name) ?? [];
  if (new Set(names).size < names.length) refuse("two of the `outputs` have one name. Rename one.");
}
