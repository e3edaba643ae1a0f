// Where each job definition was made, so that a task can make it again by importing the same module.
import { fileURLToPath } from "node:url";

export interface Origin {
  /** The module whose top-level code made the definition. Undefined if it was made later, by a function. */
  readonly file: string | undefined;
  /** The line of that code, as it runs: in a bundle, this tells which source module it was. */
  readonly line: number;
  /** How many definitions that module had made before. */
  readonly ordinal: number;
}

const origins = new WeakMap<object, Origin>();
const byFile = new Map<string, object[]>();

/** A module's top level has no function name, or in a bundle its file's. A factory that it calls has another. */
function isTopLevel(frame: NodeJS.CallSite): boolean {
  return /^$|\.[cm]?[jt]sx?$/.test(frame.getFunctionName() ?? "") && Boolean(frame.getFileName());
}

function topLevelPlace(): Pick<Origin, "file" | "line"> {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_error, frames) => frames;
  Error.stackTraceLimit = 50;
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const frame = frames.find(isTopLevel);
  const file = frame?.getFileName();
  if (!file || file.startsWith("node:")) return { file: undefined, line: 0 };
  return { file: file.startsWith("file:") ? fileURLToPath(file) : file, line: frame!.getLineNumber()! };
}

export function recordOrigin(definition: object): void {
  const { file, line } = topLevelPlace();
  const siblings = file === undefined ? [] : definitionsMadeBy(file);
  origins.set(definition, { file, line, ordinal: siblings.length });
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
