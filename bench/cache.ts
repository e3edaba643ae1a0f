// The benchmark's folder in the user's cache: generated data, compiled peers, scratch space and results.
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { USER_CACHE } from "../scripts/maven.js";

export const CACHE = join(USER_CACHE, "bench");

/** The cache's folder `name`, filled by `fill` the first time. It appears by one rename, so it is never partial. */
export async function cachedFolder(name: string, fill: (folder: string) => unknown): Promise<string> {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  await mkdir(dirname(folder), { recursive: true });
  const partial = await mkdtemp(`${folder}.partial-`);
  try {
    await fill(partial);
    await rename(partial, folder);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  return folder;
}
