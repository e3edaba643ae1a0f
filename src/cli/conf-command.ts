// `howdah conf`: shows the configuration that a job would get from the same options and environment.
import type { Command } from "commander";
import { errorCode, HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { maskSecrets } from "../conf/secrets.js";

interface Options {
  readonly json?: boolean;
  readonly sources?: boolean;
}

export function addConfCommand(program: Command, conf: Configuration): void {
  program
    .command("conf")
    .description("print the effective configuration, or one value")
    .argument("[key]", "print only this property's value, even if it is a secret")
    .option("--json", "print one JSON object")
    .option("--sources", "say where each value came from")
    .action((key: string | undefined, options: Options) => {
      process.stdout.write(`${report(conf, key, options)}\n`);
    });
}

function report(conf: Configuration, key: string | undefined, { json, sources }: Options): string {
  const values = key === undefined ? listing(conf) : { [key]: requiredValue(conf, key) };
  const rows = Object.entries(values).map(([name, value]) => ({ name, value, source: conf.getPropertySource(name) }));
  if (json) {
    const entries = rows.map(({ name, value, source }) => [name, sources ? { value, source } : value]);
    return JSON.stringify(Object.fromEntries(entries), null, 2);
  }
  return rows
    .map(({ name, value, source }) => {
      const text = key === undefined ? `${onOneLine(name)}=${onOneLine(value)}` : value;
      return sources ? `${text}\t# from ${source}` : text;
    })
    .join("\n");
}

function requiredValue(conf: Configuration, key: string): string {
  const value = conf.get(key);
  if (value !== undefined) return value;
  throw new HowdahError("CONF_NOT_SET", `${key} is not set and has no default. \`howdah conf\` lists what is.`);
}

function listing(conf: Configuration): Record<string, string> {
  const entries = [...conf].map(([name, raw]) => [name, expandedIfPossible(conf, name) ?? raw]);
  return maskSecrets(conf, Object.fromEntries(entries));
}

/** The listing is where one goes to find a cycle, so a cycle must not stop it. */
function expandedIfPossible(conf: Configuration, name: string): string | undefined {
  try {
    return conf.get(name);
  } catch (error) {
    if (errorCode(error) === "CONF_CYCLE") return undefined;
    throw error;
  }
}

function onOneLine(text: string): string {
  return /\p{Control}/u.test(text) ? JSON.stringify(text) : text;
}
