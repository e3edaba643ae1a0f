// Replaces ${name} and ${env.NAME} in a property's value.
import { homedir, tmpdir, userInfo } from "node:os";
import { HowdahError } from "../base/errors.js";

/** Hadoop's limit. It ends every cycle, and keeps a value from growing without bound. */
const MAX_REPLACEMENTS = 19;

/** An innermost variable, so that `${a.${b}}` starts with `${b}`. */
const VARIABLE = /\$\{([^}$ ]+)\}/g;

/** `env.X`, `env.X-default` (if X is unset) or `env.X:-default` (if it is unset or empty), as in a shell. */
const ENVIRONMENT = /^env\.(.+?)(?:(:?-)(.*))?$/s;

type Lookup = (name: string) => string | undefined;

/**
 * Expands `text`, the value of the property `name`. A variable is looked up in the environment, then in the system
 * properties, then in `properties`. One that nothing defines stays as written.
 */
export function expand(name: string, text: string, properties: Lookup): string {
  if (!text.includes("${")) return text;
  const { result, variables } = replaceVariables(text, properties);
  if (variables.length <= MAX_REPLACEMENTS) return result;
  throw new HowdahError(
    "CONF_CYCLE",
    `${name} still holds variables after ${MAX_REPLACEMENTS} replacements of ${[...new Set(variables)].join(", ")}. ` +
      "They refer to each other in a cycle, or there are too many: give one of them a plain value.",
  );
}

/** The names whose values go into `text` when it is expanded. */
export function variablesUsed(text: string, properties: Lookup): string[] {
  return replaceVariables(text, properties).variables.map((name) => ENVIRONMENT.exec(name)?.[1] ?? name);
}

/** Stops at the first replacement past the limit. */
function replaceVariables(text: string, properties: Lookup): { result: string; variables: string[] } {
  const variables: string[] = [];
  let result = text;
  while (variables.length <= MAX_REPLACEMENTS) {
    const found = firstDefinedVariable(result, properties);
    if (!found) break;
    const { name, start, value } = found;
    const variable = `\${${name}}`;
    // As in Hadoop, a value that names itself waits for a system property, and stays as written without one.
    if (value.includes(variable)) return { result: text, variables: [] };
    variables.push(name);
    result = result.slice(0, start) + value + result.slice(start + variable.length);
  }
  return { result, variables };
}

function firstDefinedVariable(
  text: string,
  properties: Lookup,
): { name: string; start: number; value: string } | undefined {
  for (const match of text.matchAll(VARIABLE)) {
    const name = match[1]!;
    const value = environmentVariable(name) ?? systemProperty(name) ?? properties(name);
    if (value !== undefined) return { name, start: match.index, value };
  }
  return undefined;
}

function environmentVariable(name: string): string | undefined {
  const [, variable, operator, fallback] = ENVIRONMENT.exec(name) ?? [];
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
      return loginName();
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
export function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    return String(process.getuid?.());
  }
}
