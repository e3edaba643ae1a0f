// Turns Hadoop Streaming's flags into properties, and runs the Streaming job with them.
import { existsSync, statSync } from "node:fs";
import { basename, isAbsolute, normalize } from "node:path";
import { preview } from "../base/display.js";
import { UsageError } from "../base/errors.js";
import { warn } from "../base/log.js";
import { packageFile } from "../base/package-files.js";
import { cacheEntries, cacheUri } from "../conf/cache-uris.js";
import type { Configuration } from "../conf/configuration.js";
import { GenericOptionsParser } from "../conf/generic-options.js";
import { clientProperties } from "../conf/properties/client.js";
import { jobProperties } from "../conf/properties/job.js";
import { outputProperties } from "../conf/properties/output.js";
import { streamingProperties } from "../conf/properties/streaming.js";
import { splitCommand } from "../streaming/launch.js";
import { runFile } from "./run-file.js";

/** Hadoop takes several values after one of these, as a shell's glob gives them, and takes the flag again. */
const LISTS = ["-input", "-file", "-cacheFile", "-cacheArchive", "-cmdenv", "-jobconf"];
const SINGLES = [
  ...["-output", "-mapper", "-combiner", "-reducer", "-numReduceTasks"],
  ...["-partitioner", "-inputformat", "-outputformat", "-io"],
];
const ROLES = ["mapper", "combiner", "reducer"] as const;
const SWITCHES = ["-overwrite", "-verbose"];
const UNSUPPORTED = ["-inputreader", "-lazyOutput", "-mapdebug", "-reducedebug", "-background", "-additionalconfspec"];

type Flags = ReadonlyMap<string, readonly string[]>;

/** Returns the exit status. */
export function runStreaming(args: readonly string[], conf: Configuration): Promise<number> {
  const flags = parseFlags(args);
  const missing = ["-input", "-output"].find((flag) => !flags.has(flag));
  if (missing) throw new UsageError(`Streaming needs ${missing}. See howdah streaming --help.`);
  applyFlags(flags, conf);
  warnOfUnshippedFiles(flags, conf);
  return runFile(packageFile("dist/streaming-job.js"), [...flags.get("-input")!, ...flags.get("-output")!], conf, {});
}

function parseFlags(args: readonly string[]): Flags {
  const flags = new Map<string, string[]>();
  for (let next = 0; next < args.length; ) {
    const flag = args[next++]!.replace(/^--/, "-");
    const values: string[] = [];
    while (next < args.length && !args[next]!.startsWith("-")) values.push(args[next++]!);
    const all = [...(flags.get(flag) ?? []), ...values];
    checkFlag(flag, values.length, all);
    flags.set(flag, all);
  }
  return flags;
}

function checkFlag(flag: string, valuesGiven: number, all: readonly string[]): void {
  if (UNSUPPORTED.includes(flag)) throw new UsageError(`howdah streaming does not support ${flag}. Leave it out.`);
  const isSwitch = SWITCHES.includes(flag);
  if (!isSwitch && !SINGLES.includes(flag) && !LISTS.includes(flag)) {
    throw new UsageError(`Unknown option ${flag}. See howdah streaming --help.`);
  }
  if (isSwitch && valuesGiven > 0) throw new UsageError(`${flag} takes no value, but ${preview(all[0])} follows it.`);
  if (!isSwitch && valuesGiven === 0) throw new UsageError(`${flag} needs a value after it.`);
  if (SINGLES.includes(flag) && all.length > 1) {
    throw new UsageError(
      `${flag} takes one value, but got ${preview(all)}. Put quotes around a command with arguments.`,
    );
  }
}

function applyFlags(flags: Flags, conf: Configuration): void {
  const valuesOf = (flag: string): readonly string[] => flags.get(flag) ?? [];
  function set(name: string, flag: string, encode: (value: string) => string = String): void {
    for (const value of valuesOf(flag)) conf.set(name, encode(value), flag);
  }
  function ship(list: "files" | "archives", flag: string): void {
    const { name } = clientProperties[list];
    set(name, flag, (file) => [conf.getRaw(name), cacheUri(flag, file)].filter(Boolean).join(","));
  }

  new GenericOptionsParser(
    conf,
    valuesOf("-jobconf").flatMap((setting) => ["-D", setting]),
  );
  for (const role of ROLES) {
    set(streamingProperties[role].name, `-${role}`, encodeURIComponent);
  }
  set(jobProperties.reduces.name, "-numReduceTasks");
  if (valuesOf("-reducer")[0] === "NONE") set(jobProperties.reduces.name, "-reducer", () => "0");
  set(streamingProperties.partitioner.name, "-partitioner");
  set(streamingProperties.inputFormat.name, "-inputformat");
  set(streamingProperties.outputFormat.name, "-outputformat");
  ship("files", "-file");
  ship("files", "-cacheFile");
  ship("archives", "-cacheArchive");
  const [protocol = "text"] = valuesOf("-io");
  if (protocol !== "text") throw new UsageError(`howdah streaming does not support -io ${protocol}. Exchange lines.`);
  const variables = new URLSearchParams(valuesOf("-cmdenv").map(nameAndValue));
  set(streamingProperties.commandEnvironment.name, "-cmdenv", () => variables.toString());
  if (flags.has("-overwrite")) conf.set(outputProperties.overwrite.name, "true", "--overwrite");
}

/** Hadoop's local runner finds such a file by chance, because it runs commands in the user's own folder. */
function warnOfUnshippedFiles(flags: Flags, conf: Configuration): void {
  const shipped = new Set(cacheEntries(conf).map(({ name }) => name));
  const words = ROLES.flatMap((role) => flags.get(`-${role}`) ?? []).flatMap(splitCommand);
  for (const path of words.map(normalize)) {
    if (isAbsolute(path) || shipped.has(path.split("/")[0]!) || !existsSync(path) || !statSync(path).isFile()) continue;
    warn(`Commands run in a folder of their own, without ${path}. Add -file ${path}, and call it ${basename(path)}.`);
  }
}

function nameAndValue(variable: string): [string, string] {
  const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(variable) ?? [];
  if (name) return [name, value!];
  throw new UsageError(`-cmdenv takes NAME=value, with a name of letters, digits and _, but got ${preview(variable)}.`);
}
