// `howdah fs put`, `get` and `getmerge`. A file gets its name only when all of it has arrived.
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { constants } from "node:os";
import { HowdahError } from "../base/errors.js";
import { Configuration } from "../conf/configuration.js";
import { clientProperties } from "../conf/properties/client.js";
import type { FileSystem } from "../fs/file-system.js";
import { fileSystemFor } from "../fs/index.js";
import { isLocal, joinPath, parentPath, qualify } from "../fs/path.js";
import { destinations, type Found, find, tree } from "./fs-paths.js";
import { showCopyProgress } from "./fs-progress.js";

/** Each file costs several round trips, so small ones go much faster side by side. */
const FILES_AT_ONCE = 8;

interface Options {
  readonly force?: boolean;
  readonly nl?: boolean;
}

interface Copy {
  readonly to: string;
  /** For the progress display; 0 if unknown. */
  readonly length: number;
  /** Undefined for a folder. */
  readonly content: (() => AsyncIterable<Uint8Array>) | undefined;
}

export async function put(patterns: string[], target: string, options: Options, conf: Configuration): Promise<void> {
  const copies =
    patterns.join() === "-"
      ? [{ to: qualify(target, conf), length: 0, content: () => process.stdin }]
      : await copiesOf(await destinations(await find(patterns, onThisMachine(conf)), target, conf));
  await copyAll(copies, options, conf);
}

export async function get(patterns: string[], target: string, options: Options, conf: Configuration): Promise<void> {
  const sources = await find(patterns, conf);
  await copyAll(await copiesOf(await destinations(sources, target, onThisMachine(conf))), options, conf);
}

export async function getmerge(
  patterns: string[],
  target: string,
  options: Options,
  conf: Configuration,
): Promise<void> {
  const files: Found[] = [];
  for (const source of await find(patterns, conf)) {
    for await (const entry of tree(source, (name) => !/^[._]/.test(name))) if (!entry.isDirectory) files.push(entry);
  }
  async function* content(): AsyncIterable<Uint8Array> {
    for (const { fs, path } of files) {
      yield* fs.read(path);
      if (options.nl) yield Buffer.from("\n");
    }
  }
  const length = files.reduce((sum, file) => sum + file.length, 0);
  await copyAll([{ to: qualify(target, onThisMachine(conf)), length, content }], options, conf);
}

/** A configuration under which a path without a scheme is local. */
function onThisMachine(conf: Configuration): Configuration {
  const local = new Configuration(conf);
  local.set(clientProperties.defaultFs.name, "file:///");
  return local;
}

async function copiesOf(sources: Map<string, Found>): Promise<Copy[]> {
  const copies: Copy[] = [];
  for (const [destination, source] of sources) {
    for await (const { fs, path, length, isDirectory } of tree(source)) {
      const to = destination + path.slice(source.path.length);
      copies.push({ to, length, content: isDirectory ? undefined : () => fs.read(path) });
    }
  }
  return copies;
}

async function copyAll(copies: Copy[], { force }: Options, conf: Configuration): Promise<void> {
  const fs = await fileSystemFor(copies[0]!.to, conf);
  await inParallel(copies, (copy) => checkDestination(fs, copy, force));

  const unfinished = new Set<string>();
  const cleanUp = (): Promise<unknown> => Promise.allSettled([...unfinished].map((path) => fs.delete(path)));
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => cleanUp().then(() => process.exit(128 + constants.signals[signal])));
  }
  const progress = showCopyProgress(copies.reduce((sum, copy) => sum + copy.length, 0));
  try {
    await inParallel(copies, async ({ to, content }) => {
      if (!content) return fs.mkdirs(to);
      // Hidden, so that a job which starts meanwhile does not take it for input.
      const temporary = joinPath(parentPath(to), `._COPYING_${randomUUID()}`);
      unfinished.add(temporary);
      await fs.write(temporary, progress.count(content())).catch((error) => {
        error.message = error.message.replaceAll(temporary, to);
        throw error;
      });
      if (force) await fs.delete(to);
      await fs.rename(temporary, to);
      unfinished.delete(temporary);
    });
  } finally {
    progress.end();
    await cleanUp();
  }
}

async function checkDestination(fs: FileSystem, { to, content }: Copy, force: boolean | undefined): Promise<void> {
  const existing = await fs.stat(to);
  if (!existing || (existing.isDirectory && !content)) return;
  const isReplaceable = content && (isLocal(to) ? statSync(to).isFile() : !existing.isDirectory);
  if (isReplaceable && force) return;
  throw new HowdahError("EEXIST", `${to} exists. ${isReplaceable ? "Add -f to replace it" : "Choose another name"}.`);
}

/** After a failure it starts no more, and throws once those under way have ended. */
async function inParallel(copies: Copy[], work: (copy: Copy) => Promise<void>): Promise<void> {
  const failures: unknown[] = [];
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < copies.length && failures.length === 0)
      await work(copies[next++]!).catch((error) => failures.push(error));
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, worker));
  if (failures.length > 0) throw failures[0];
}
