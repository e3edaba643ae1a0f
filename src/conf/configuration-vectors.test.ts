import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { vectors } from "../../test/support/vectors.js";
import { HowdahError } from "../base/errors.js";
import { Configuration } from "./configuration.js";
import { declaredProperties } from "./properties/index.js";

vi.mock("../base/log.js");
afterEach(() => vi.unstubAllEnvs());

const ERROR = "an error";

/** howdah's answers to the reads of a case, where Hadoop's are a hazard. docs/differences.md lists them. */
const SAFE_ANSWERS = {
  "final-spelled[TRUE]": ["1"],
  "final-spelled[ true ]": ["1"],
  "missing-resource": [ERROR],
  "missing-resource-by-name": [ERROR],
  "var-unbound-before-bound": ["${nope}/B", "B/${nope}/B"],
  "keys-like-object-members": ["1", "2", null, "${toString}1"],
  "empty-value-over-earlier": [""],
  "attribute-empty-and-spaces": [{ a: "", b: " x y " }, " x y "],
  "misspelled-elements": [ERROR],
  "malformed-then-read-again": [ERROR, ERROR, ERROR],
  ...Object.fromEntries(["yes", "1", "0", "ture", "on"].map((text) => [`boolean[${text}]`, [ERROR, ERROR]])),
};

function floatBits(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeFloatBE(number);
  return bytes.toString("hex");
}

function perform(conf, folder, { op, key, value, default: fallback, unit, file }) {
  switch (op) {
    case "addResource":
      return conf.addResource(join(folder, file));
    case "addResourceByName":
      vi.stubEnv("HADOOP_CLASSPATH", folder);
      return conf.addResource(file);
    case "setSystemProperty":
      return void vi.stubEnv("HADOOP_CLIENT_OPTS", `-D${key}=${value}`);
    case "set":
    case "setIfUnset":
      return conf[op](key, value);
    case "entries":
      return Object.fromEntries(conf);
    case "getFinalParameters":
      return [...conf.getFinalParameters()].sort();
    case "getLong":
      return String(conf.getBigInt(key, BigInt(fallback)));
    case "getLongBytes":
    case "getTimeDuration":
      return String(conf[op](key, Number(fallback), unit === "SECONDS" ? "s" : "ms"));
    case "getFloat":
      return floatBits(conf.getFloat(key, Number(fallback)));
    case "getRange": {
      const ranges = conf.getRange(key, fallback);
      return [String(ranges), Array.from({ length: 21 }, (_, i) => i).filter((i) => ranges.isIncluded(i))];
    }
    default:
      return conf[op](key, fallback);
  }
}

function hadoopAnswer({ op }, { error, value, bits, includedUpTo20 }) {
  if (error) return ERROR;
  // A `number` cannot hold these exactly.
  if (/LongBytes|Duration/.test(op) && !Number.isSafeInteger(Number(value))) return ERROR;
  if (op === "getStrings") return value ?? [];
  return op === "getRange" ? [value, includedUpTo20] : (bits ?? value);
}

/** The answers to the steps that Hadoop answered. Hadoop reads a file on first use, so its error shows there. */
function answers({ files = {}, env = {}, systemProperties = {}, steps }, results) {
  const contents = Object.entries(files).map(([name, { text, base64 }]) => [
    name,
    text ?? Buffer.from(base64, "base64"),
  ]);
  const folder = folderWith(Object.fromEntries(contents));
  for (const name of ["X", "Y", "UNSET", ...Object.keys(env)]) vi.stubEnv(name, env[name]);
  const options = Object.entries(systemProperties).map(([name, value]) => `-D${name}="${value}"`);
  vi.stubEnv("HADOOP_OPTS", options.join(" "));
  const conf = new Configuration(false);
  let unreadable = false;
  return steps.flatMap((step, i) => {
    let answer = ERROR;
    try {
      if (!unreadable) answer = perform(conf, folder, step) ?? null;
    } catch (error) {
      if (!(error instanceof HowdahError)) throw error;
      unreadable = step.op.startsWith("addResource");
    }
    return results[i] ? [answer] : [];
  });
}

const cases = vectors("configuration.json");
const isLayered = ({ name }) => name.startsWith("random-layers");

test.each(cases.filter((vector) => !isLayered(vector)))("$name", ({ name, hazard, inputs, expected: { results } }) => {
  const hadoop = results.flatMap((result, i) => (result ? [hadoopAnswer(inputs.steps[i], result)] : []));
  if (hazard) expect(SAFE_ANSWERS).toHaveProperty([name]);
  expect(answers(inputs, results)).toEqual(SAFE_ANSWERS[name] ?? hadoop);
});

// These meet two hazards unmarked. Hadoop takes an empty <value> for none, so those are left out of the files.
// And it stops at the first unbound variable, so howdah's answer must agree up to there, and keep that variable.
test.each(cases.filter(isLayered))("$name", ({ name, inputs, expected: { results } }) => {
  const withoutEmptyValues = JSON.parse(JSON.stringify(inputs).replaceAll("<value></value>", ""));
  const upToUnbound = (answer) => answer?.replace(/(\$\{[^}]*\}).*/, "$1");
  const hadoop = results.filter(Boolean).map(({ error, value }) => (error ? ERROR : value));
  // Going on, howdah reaches a value that names itself, and such a chain stays as written.
  if (name === "random-layers-111") Object.assign(hadoop, { 2: "${d.e}", 3: "${env.X-q}", 5: "${c}", 6: "${c}" });
  expect(answers(withoutEmptyValues, results).map(upToUnbound)).toEqual(hadoop.map(upToUnbound));
});

test("every old name reads and writes the one that replaced it", () => {
  for (const { inputs, expected } of vectors("deprecated-keys.json")) {
    const conf = new Configuration(false);
    conf.set(inputs.key, "v");
    expect(Object.keys(conf.snapshot())).toEqual(expected.newKeys);
    expect(conf.get(inputs.key)).toBe("v");
  }
});

test("a declared property has Hadoop's default, or says why not", () => {
  const shared = vectors("defaults.json").filter(({ inputs }) => declaredProperties().has(inputs.key));
  const unexplained = shared.filter(({ inputs, expected }) => {
    const property = declaredProperties().get(inputs.key);
    const raw = expected.raw ?? undefined;
    if (property.differs || property.default === raw) return false;
    return JSON.stringify(property.parse(property.default)) !== JSON.stringify(property.parse(raw));
  });
  expect(shared.length).toBeGreaterThan(3);
  expect(unexplained.map(({ inputs }) => inputs.key)).toEqual([]);
});
