// What a command is started with, as in Hadoop: its arguments, a folder with the shipped files, and its environment.
import { accessSync, constants, existsSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { KB } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { cacheEntries } from "../conf/cache-uris.js";
import { oldNames, replacementOf } from "../conf/old-names.js";
import { streamingProperties as properties } from "../conf/properties/streaming.js";
import { toUri } from "../fs/path.js";
import type { Context } from "../model/context.js";
import { formatJobId, formatTaskId, parseAttemptId } from "../model/ids.js";
import type { InputSplit } from "../model/input-format.js";
import type { Launch } from "./process.js";
import type { Step } from "./settings.js";

type AnyContext = Context<never, never>;

/** Linux starts no program that has a longer variable. */
const MAX_VARIABLE_BYTES = 127 * KB;

/** `split` is the one that a mapper reads, if it has a record. */
export function prepareLaunch(step: Step, context: AnyContext, split?: InputSplit): Launch {
  const cwd = workingFolder(context);
  const env = environment(context, split);
  const [program = "", ...args] = splitCommand(step.command);
  return { argv: [findProgram(program, step, cwd, env.PATH ?? ""), ...args], cwd, env };
}

/** No shell reads a command. Spaces separate its words, and so do quotes, inside which spaces are kept. */
export function splitCommand(command: string): string[] {
  const words = [...command.matchAll(/'([^']*)'?|"([^"]*)"?|[^ '"]+/g)];
  return words.map(([word, single, double]) => single ?? double ?? word).filter(Boolean);
}

function workingFolder(context: AnyContext): string {
  const folder = join(context.workFolder, "streaming");
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  for (const { name } of cacheEntries(context.conf)) symlinkSync(resolve(context.cacheFile(name)), join(folder, name));
  return folder;
}

function findProgram(program: string, { role }: Step, cwd: string, path: string): string {
  const folders = program.includes("/") ? ["."] : [".", ...path.split(delimiter)];
  const found = folders.map((folder) => resolve(cwd, folder, program)).find(isProgram);
  if (found) return found;
  throw new HowdahError(
    "COMMAND_NOT_FOUND",
    `The ${role} ${program} was not found, or is not executable. Ship a script with -file PATH and call it by its ` +
      "name alone, or name a program on the PATH of the machine that runs the task.",
  );
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function environment(context: AnyContext, split: InputSplit | undefined): NodeJS.ProcessEnv {
  const { conf } = context;
  const values = new Map(Object.entries({ ...conf.snapshot(), ...taskProperties(context, split) }));
  for (const old of oldNames()) {
    const value = values.get(replacementOf(old)!);
    if (value !== undefined) values.set(old, value);
  }
  const limit = conf.read(properties.truncateLimit);
  const env = { ...process.env };
  for (const [name, whole] of values) {
    const value = limit < 0 ? whole : whole.slice(0, limit);
    if (Buffer.byteLength(value) <= MAX_VARIABLE_BYTES) env[name.replace(/[^A-Za-z0-9]/g, "_")] = value;
    else process.stderr.write(`${name} is too long for an environment variable, and is left out.\n`);
  }
  for (const [, name, value] of conf.read(properties.addedEnvironment).matchAll(/([^ =]+)=([^ ]*)/g))
    env[name!] = value;
  return { ...env, ...Object.fromEntries(new URLSearchParams(conf.read(properties.commandEnvironment))) };
}

function taskProperties(context: AnyContext, split: InputSplit | undefined): Record<string, string> {
  const id = parseAttemptId(context.attemptId);
  const isMap = id.taskType === "MAP";
  return {
    "mapreduce.job.id": formatJobId(id),
    "mapreduce.task.id": formatTaskId(id),
    "mapreduce.task.attempt.id": context.attemptId,
    "mapreduce.task.ismap": String(isMap),
    "mapreduce.task.partition": String(id.taskNumber),
    ...(isMap && { "mapreduce.map.input.file": toUri(context.inputFile) }),
    ...(split && { "mapreduce.map.input.start": `${split.start}`, "mapreduce.map.input.length": `${split.length}` }),
  };
}
