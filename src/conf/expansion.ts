// Replaces ${name} and ${env.NAME} in a property's value.
import { homedir, tmpdir, userInfo } from "node:os";
import { HowdahError } from "../base/errors.js";

/** Hadoop's limit. It ends every cycle, and keeps a value from growing without bound. */
const MAX_REPLACEMENTS = 19;

/** An innermost variable, so that `${a.${b}}` starts with `${b}`. */
const VARIABLE = /\$\{([^}$ ]+)\}/g;

type Lookup = (name: string) => string | undefined;

/**
 * Expands `text`, the value of the property `name`. A variable is looked up in the environment, then in the system
 * properties, then in `properties`. One that nothing defines stays as written.
 */
export function expand(name: string, text: string, properties: Lookup): string {
  if (!text.includes("${")) return text;
  const replaced: string[] = [];
  for (let result = text; ; ) {
    const found = firstDefinedVariable(result, properties);
    if (!found) return result;
    const { variable, start, value } = found;
    // As in Hadoop, `a=${a}` stands for a system property that may not be given.
    if (value.includes(variable)) return text;
    if (replaced.push(variable) > MAX_REPLACEMENTS) throw endless(name, replaced);
    result = result.slice(0, start) + value + result.slice(start + variable.length);
  }
}

function firstDefinedVariable(
  text: string,
  properties: Lookup,
): { variable: string; start: number; value: string } | undefined {
  for (const match of text.matchAll(VARIABLE)) {
    const name = match[1]!;
    const value = environmentVariable(name) ?? systemProperty(name) ?? properties(name);
    if (value !== undefined) return { variable: match[0], start: match.index, value };
  }
  return undefined;
}

function endless(name: string, replaced: string[]): HowdahError {
  return new HowdahError(
    "CONF_CYCLE",
    `${name} still holds variables after ${MAX_REPLACEMENTS} replacements of ${[...new Set(replaced)].join(", ")}. ` +
      "They refer to each other in a cycle, or there are too many: give one of them a plain value.",
  );
}

/** `env.X`, `env.X-default` (if X is unset) or `env.X:-default` (if it is unset or empty), as in a shell. */
function environmentVariable(name: string): string | undefined {
  const [, variable, operator, fallback] = /^env\.(.+?)(?:(:?-)(.*))?$/s.exec(name) ?? [];
  if (variable === undefined) return undefined;
  const value = Object.hasOwn(process.env, variable) ? process.env[variable] : undefined;
  return operator === ":-" ? value || fallback : (value ?? fallback);
}

/** What a JVM started by the `hadoop` command would answer. */
function systemProperty(name: string): string | undefined {
  const { HADOOP_OPTS = "", HADOOP_CLIENT_OPTS = "" } = process.env;
  const words = `${HADOOP_OPTS} ${HADOOP_CLIENT_OPTS}`.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const prefix = `-D${name}=`;
  const given = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2")).findLast((w) => w.startsWith(prefix));
  if (given) return given.slice(prefix.length);
  switch (name) {
    case "user.name":
      return userName();
    case "user.home":
      return homedir();
    case "user.dir":
      return process.cwd();
    case "java.io.tmpdir":
      return tmpdir();
    default:
      return undefined;
  }
}

/** The login name. A container may run under a user ID that has none, and then the number stands in. */
export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return String(process.getuid?.());
  }
}
