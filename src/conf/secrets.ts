// Decides which values are secret, and masks them for listings and job history.
import { errorMessage, HowdahError } from "../base/errors.js";
import type { Configuration } from "./configuration.js";
import { variablesUsed } from "./expansion.js";
import { clientProperties } from "./properties/client.js";

const MASK = "<redacted>";

/** `properties` with the value of each secret replaced. `conf` says what is secret. */
export function maskSecrets(
  conf: Configuration,
  properties: Readonly<Record<string, string>> = conf.snapshot(),
): Record<string, string> {
  const isSecret = secretNameTest(conf);
  const derived = new Set(namesBuiltFromSecrets(conf));
  return Object.fromEntries(
    Object.entries(properties).map(([name, value]) => [name, isSecret(name) || derived.has(name) ? MASK : value]),
  );
}

/** The properties that take in a secret through a variable, as a connection string takes in a password. */
export function namesBuiltFromSecrets(conf: Configuration): string[] {
  const withVariables = [...conf.settings()].filter(([, { value }]) => value.includes("${"));
  if (withVariables.length === 0) return [];
  const isSecret = secretNameTest(conf);
  return withVariables
    .filter(([, { value }]) => variablesUsed(value, (variable) => conf.getRaw(variable)).some(isSecret))
    .map(([name]) => name);
}

function secretNameTest(conf: Configuration): (name: string) => boolean {
  const names = new Set(conf.read(clientProperties.redactedProperties));
  const patterns = conf.read(clientProperties.sensitiveKeys).map(compile);
  return (name) => names.has(name) || patterns.some((pattern) => pattern.test(name));
}

/** Case never matters here, so Java's switch for that is dropped. */
function compile(pattern: string): RegExp {
  try {
    return new RegExp(pattern.replace("(?i)", ""), "i");
  } catch (cause) {
    const message = `Correct ${clientProperties.sensitiveKeys.name}: ${errorMessage(cause)}`;
    throw new HowdahError("CONF_BAD_VALUE", message, { cause });
  }
}
