// Where each job definition was made, so that a task can make it again by importing the same module.
import { fileURLToPath } from "node:url";

export interface Origin {
  /** The module whose top-level code made the definition. Undefined if it was made later, by a function. */
  readonly file: string | undefined;
  /** How many definitions that module had made before. */
  readonly ordinal: number;
}

const origins = new WeakMap<object, Origin>();
const byFile = new Map<string, object[]>();

/** The innermost frame with no function name is a module's top level, even if it called through a factory. */
function topLevelFile(): string | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_error, frames) => frames;
  Error.stackTraceLimit = 50;
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const file = frames.find((frame) => !frame.getFunctionName() && frame.getFileName())?.getFileName();
  if (!file || file.startsWith("node:")) return undefined;
  return file.startsWith("file:") ? fileURLToPath(file) : file;
}

export function recordOrigin(definition: object): void {
  const file = topLevelFile();
  const siblings = file === undefined ? [] : definitionsMadeBy(file);
  origins.set(definition, { file, ordinal: siblings.length });
  if (file !== undefined) byFile.set(file, [...siblings, definition]);
}

/** Undefined for anything that `defineJob` did not return. */
export function originOf(definition: unknown): Origin | undefined {
  return origins.get(definition as object);
}

/** In the order in which they were made. */
export function definitionsMadeBy(file: string): readonly object[] {
  return byFile.get(file) ?? [];
}
