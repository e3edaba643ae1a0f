// What a test may give a job as its input, and the splits that come of it.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { preview } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { fileSystemFor } from "../fs/index.js";
import type { JobDefinition } from "../model/definition.js";
import type { InputFormat } from "../model/input-format.js";
import { sourceOf } from "../task/sources.js";
import type { MapSplit } from "../task/work.js";
import { heldSplit } from "./held-input.js";

export type FileContent = string | Uint8Array;

/** Records as the mapper gets them, or a file's content for the job's own input format to read. */
export type TestInput<K, V> = readonly (readonly [key: K, value: V])[] | FileContent;

/** For a job with several `inputs`, one for each by name. */
export type InputFor<KI, VI, Formats> = [keyof Formats] extends [never]
  ? TestInput<KI, VI>
  : {
      readonly [Name in keyof Formats]?: Formats[Name] extends InputFormat<infer K, infer V> ? TestInput<K, V> : never;
    };

export function writeFile(path: string, content: FileContent): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Content is written to `fileName` in `folder`, or in a folder there for each of several inputs. */
export async function splitsFor(
  definition: JobDefinition,
  input: unknown,
  { folder, fileName, conf }: { folder: string; fileName: string; conf: Configuration },
): Promise<MapSplit[]> {
  const splits: MapSplit[] = [];
  for (const [source, given] of bySource(definition, input)) {
    if (typeof given === "string" || given instanceof Uint8Array) {
      const path = join(folder, source ?? "", fileName);
      writeFile(path, given);
      const file = await (await fileSystemFor(path, conf)).stat(path);
      const own = await sourceOf(definition, source).input.getSplits([file!], conf);
      splits.push(...own.map((split) => ({ ...split, source })));
    } else if (Array.isArray(given) && given.every((pair) => Array.isArray(pair) && pair.length === 2)) {
      splits.push(
        heldSplit(
          fileName,
          source,
          given.map(([key, value], offset) => ({ key, value, offset })),
        ),
      );
    } else {
      throw badInput("[key, value] pairs, or a file's content as a string or bytes", given);
    }
  }
  return splits;
}

/** In the definition's order, as in a real job. */
function bySource({ inputs }: JobDefinition, input: unknown): (readonly [string | undefined, unknown])[] {
  if (!inputs) return [[undefined, input]];
  const names = Object.keys(inputs);
  const given = new Map(Object.entries(input ?? {}));
  if (given.size === 0 || [...given.keys()].some((name) => !names.includes(name))) {
    throw badInput(`an object with the members ${names.join(" and ")}`, input);
  }
  return names.filter((name) => given.has(name)).map((name) => [name, given.get(name)]);
}

function badInput(expected: string, given: unknown): HowdahError {
  return new HowdahError("BAD_TEST_INPUT", `The input of this job must be ${expected}, but is ${preview(given)}.`);
}
