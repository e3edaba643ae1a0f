// The Java classes that a Streaming job may name, and the refusal of all others.
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import type { Property } from "../conf/property.js";

/** Which of Hadoop's `known` classes `name` is, in either of its APIs or with no package. */
export function hadoopClass<const Name extends string>(name: string, known: readonly Name[]): Name | undefined {
  const simpleName = name.replace(/^org\.apache\.hadoop\.(\w+\.)+/, "");
  return known.find((each) => each === simpleName);
}

export function unsupported(what: string, cure: string): HowdahError {
  return new HowdahError("STREAMING_UNSUPPORTED", `howdah streaming does not support ${what}. ${cure}`);
}

/** The first of `known` is the default. */
export function readClass<const Name extends string>(
  conf: Configuration,
  property: Property<string | undefined>,
  known: readonly Name[],
): Name {
  const name = conf.read(property) ?? known[0]!;
  const found = hadoopClass(name, known);
  if (found) return found;
  const source = conf.getPropertySource(property.name)!;
  const place = /^-[a-z]+format$|^-partitioner$/.test(source) ? source : property.name;
  throw unsupported(`the Java class ${name} as ${place}`, `Choose from ${known.join(", ")}.`);
}

/** A program such as `Main.py` or `tools.Count` is not mistaken for a class: a class has at least two packages. */
export function looksLikeClass(command: string): boolean {
  return /^([a-z]\w*\.){2,}[A-Z][\w$]+$/.test(command);
}
