// The distributed cache on one machine: staging has copied each file once, and archives are unpacked beside them.
import type { JobPlan } from "../plan.js";

/** Local paths by cache name. */
export async function localizeCache({ cache }: JobPlan): Promise<Record<string, string>> {
  return Object.fromEntries(cache.map(({ name, path }) => [name, path]));
}
