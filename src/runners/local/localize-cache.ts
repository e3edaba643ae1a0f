// The distributed cache on one machine: staging has copied each file once, and archives are unpacked beside them.
import { join } from "node:path";
import type { JobPlan } from "../plan.js";

/** Local paths by cache name. They all lie in one folder, under those names. */
export async function localizeCache({
  cache,
  stagingFolder,
  conf,
}: Pick<JobPlan, "cache" | "stagingFolder" | "conf">): Promise<Record<string, string>> {
  const localPath = (name: string): string => join(stagingFolder, "files", name);
  for (const { name, path, kind } of cache) {
    if (kind === "archive") await (await import("../../fs/archives.js")).unpackArchive(path, localPath(name), conf);
  }
  return Object.fromEntries(cache.map(({ name }) => [name, localPath(name)]));
}
