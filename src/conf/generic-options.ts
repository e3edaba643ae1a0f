// Takes Hadoop's generic options out of a command line, wherever they stand, and applies them to a configuration.
import { UsageError } from "../base/errors.js";
import { cacheUris, existingPath } from "./cache-uris.js";
import { Configuration } from "./configuration.js";
import { clientProperties } from "./properties/client.js";
import { trim } from "./values.js";

export const GENERIC_OPTIONS_HELP = `Generic options, in any position:
  -D <name=value>         set a property
  -conf <file>            read properties from an XML file
  -fs <uri>               set the default file system, such as hdfs://namenode:8020
  -jt <local|host:port>   run on this machine, or on this ResourceManager's cluster
  -files <a,b#link>       give every task these files
  -archives <a,b#link>    give every task these archives, unpacked
  -libjars <a,b>          give every task these packages, which cannot be bundled
`;

/** "-conf", "--conf", "-conf=file", "-D", "-Dname=value" or "-D=name=value". */
const OPTION = /^(?:--?(conf|fs|jt|files|archives|libjars|D)(?:=(.*))?|-D(.+))$/s;

const CACHE_LISTS = [
  ["-files", clientProperties.files],
  ["-archives", clientProperties.archives],
  ["-libjars", clientProperties.libjars],
] as const;

export class GenericOptionsParser {
  /** The arguments that are not generic options. "--" ends the options, and is left out. */
  readonly remainingArgs: string[];
  /** The same with "--" still in place, for a program that goes on to parse options of its own. */
  readonly unparsedArgs: string[];
  private readonly conf: Configuration;

  constructor(args: readonly string[]);
  constructor(conf: Configuration, args: readonly string[]);
  constructor(first: Configuration | readonly string[], args?: readonly string[]) {
    this.conf = args ? (first as Configuration) : new Configuration();
    const { options, others } = separate(args ?? (first as readonly string[]));
    apply(this.conf, (wanted) => options.filter(({ name }) => name === wanted).map(({ value }) => value));
    this.unparsedArgs = others;
    this.remainingArgs = others.filter((arg) => arg !== "--");
  }

  getConfiguration(): Configuration {
    return this.conf;
  }

  getRemainingArgs(): string[] {
    return this.remainingArgs;
  }
}

function separate(args: readonly string[]): { options: { name: string; value: string }[]; others: string[] } {
  const options = [];
  const others = [];
  let next = 0;
  while (next < args.length && args[next] !== "--") {
    const arg = args[next++]!;
    const match = OPTION.exec(arg);
    if (!match) {
      others.push(arg);
      continue;
    }
    const name = `-${match[1] ?? "D"}`;
    const value = match[2] ?? match[3] ?? args[next++];
    if (!value || OPTION.test(value)) throw new UsageError(`${name} needs a value after it.`);
    options.push({ name, value });
  }
  return { options, others: [...others, ...args.slice(next)] };
}

/** In Hadoop's order, whatever the order on the line: -D overrides -fs and -jt, and the cache options override -D. */
function apply(conf: Configuration, valuesOf: (option: string) => string[]): void {
  for (const uri of valuesOf("-fs")) conf.set(clientProperties.defaultFs.name, fileSystemUri(uri), "-fs");
  for (const address of valuesOf("-jt")) {
    conf.set(clientProperties.framework.name, address.toLowerCase() === "local" ? address : "yarn", "-jt");
    conf.set("yarn.resourcemanager.address", address, "-jt");
  }
  for (const file of valuesOf("-conf")) conf.addResource(existingPath("-conf", file));
  for (const definition of valuesOf("-D")) conf.set(...nameAndValue(definition), "-D");
  for (const [option, property] of CACHE_LISTS) {
    const uris = new Set(valuesOf(option).flatMap((list) => cacheUris(option, list)));
    if (uris.size > 0) conf.set(property.name, [...uris].join(","), option);
  }
}

function nameAndValue(definition: string): [string, string] {
  const equals = definition.indexOf("=");
  const name = trim(definition.slice(0, Math.max(equals, 0)));
  if (name) return [name, definition.slice(equals + 1)];
  throw new UsageError(`-D takes name=value, with no space around the "=", but got "${definition}".`);
}

function fileSystemUri(text: string): string {
  if (text === "local") return "file:///";
  const uri = text.includes("/") ? text : `hdfs://${text}`;
  if (URL.canParse(uri) && !/\s/.test(uri)) return uri;
  throw new UsageError(`-fs takes a URI such as hdfs://namenode:8020 or file:///, but got "${text}".`);
}
